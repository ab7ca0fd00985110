"""Solve a game with hidden bids into a stored strategy, going on from whatever is there already."""

import logging
import time
from functools import lru_cache
from pathlib import Path

import numpy as np

from gops_solver.game.rules import Rules
from gops_solver.hidden.completing import completed
from gops_solver.hidden.estimate import DEFAULT_TOLERANCE, checked_tolerance, estimate_hidden, iterations_needed
from gops_solver.hidden.iteration import Iteration, State
from gops_solver.hidden.stored import Checkpoint, read_checkpoint, stored_strategy, strategy_from
from gops_solver.hidden.strategy import HiddenStrategy
from gops_solver.hidden.tree import tree_of
from gops_solver.hidden.workers import Workers
from gops_solver.solver.threads import REPORT_SECONDS
from gops_solver.support.errors import DamagedTable, GopsError, InputError, NotSolved
from gops_solver.support.outputs import clear_leftovers, try_writing_in
from gops_solver.support.progress import Progress, silent
from gops_solver.support.quantities import bound_text, duration_text
from gops_solver.support.remedies import Command, Option, Phrase
from gops_solver.tablebase.answers import Opening
from gops_solver.tablebase.cache import CachePath, table_folder, writing
from gops_solver.tablebase.estimate import lack_of_disk
from gops_solver.tablebase.solve import Solution
from gops_solver.tablebase.strategy_file import Header, read_header, write_strategy

CHECKPOINT_SECONDS = 30.0
QUICK_SECONDS = 20.0

_log = logging.getLogger(__name__)


class _Solve:
    """The iterations of one call, with their progress and checkpoints. Its caller holds the folder's lock."""

    def __init__(self, rules: Rules, folder: Path, tolerance: float, progress: Progress) -> None:
        self._rules = rules
        self._folder = folder
        self._tolerance = tolerance
        self._progress = progress
        self._latest: Header | None = None
        self._done = 0
        self._reported_at = float("-inf")

    def _report(self) -> None:
        if time.monotonic() - self._reported_at >= REPORT_SECONDS:
            self._reported_at = time.monotonic()
            needed = iterations_needed(self._rules, self._tolerance, self._latest)
            self._progress(self._done, max(needed, self._done + 1))

    def _count_iteration(self) -> None:
        self._done += 1
        self._report()

    def run(self, start: Checkpoint | None, jobs: int) -> Checkpoint:
        stored = start.header if start else None
        if stored:
            note = "Going on from iteration %d, which is exploitable by %s."
            _log.info(note, stored.iterations, bound_text(stored.exploitability))
        self._latest = stored
        self._done = stored.iterations if stored else 0
        self._report()
        tree = tree_of(self._rules)
        workers = Workers(self._rules, jobs, heartbeat=self._report)
        iteration = Iteration(tree, workers, start.state if start else State.fresh(tree, workers), self._done)
        stored_at = time.monotonic()
        while True:
            exploitability = iteration.run_to_next_check(self._count_iteration)
            is_done = exploitability <= self._tolerance
            finished = is_done or bool(stored and stored.finished)
            self._latest = Header(len(tree.card), iteration.done, exploitability, finished)
            is_better = stored is None or exploitability < stored.exploitability  # it does not fall steadily
            if is_done or (is_better and time.monotonic() - stored_at >= CHECKPOINT_SECONDS):
                write_strategy(self._folder, self._rules, self._latest, iteration.state)
                stored = self._latest
                stored_at = time.monotonic()
            if is_done:
                self._progress(self._done, self._done)
                return Checkpoint(self._latest, iteration.state)


def _finished(folder: Path, rules: Rules, tolerance: float) -> Checkpoint | None:
    """What is stored, if it is sound and leaves nothing to do."""
    try:
        found = read_checkpoint(folder, rules)
    except DamagedTable:
        return None
    return found if found and found.header.finished and found.header.exploitability <= tolerance else None


def _starting_point(folder: Path, rules: Rules) -> Checkpoint | None:
    try:
        return read_checkpoint(folder, rules)
    except DamagedTable:
        _log.info("The stored strategy is damaged, so it is solved again from the start.")
        return None


def _complete(rules: Rules, folder: Path, tolerance: float, jobs: int, progress: Progress) -> Checkpoint:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with writing(folder, progress):
        folder.mkdir(exist_ok=True)
        clear_leftovers(folder)
        start = _starting_point(folder, rules)  # another solve may have ended while we waited
        if start is None or start.header.exploitability > tolerance:
            try_writing_in(folder)
            return _Solve(rules, folder, tolerance, progress).run(start, jobs)
        if not start.header.finished:  # a stopped solve had come far enough for this tolerance
            write_strategy(folder, rules, start.header._replace(finished=True), start.state)
        return start


def _solution(rules: Rules, checkpoint: Checkpoint, began: float) -> Solution:
    strategy = strategy_from(rules, checkpoint.header, checkpoint.state.total)
    exploitability = checkpoint.header.exploitability
    prizes, mixes = strategy.opening()
    no_matrices = np.full((*mixes.shape, rules.cards), np.nan)
    return Solution(
        Opening(rules, prizes, mixes, no_matrices, exploitability, "table"),
        error_bound=exploitability,
        states=strategy.information_set_count,
        matrix_games=0,
        seconds=time.perf_counter() - began,
        exploitability=exploitability,
        iterations=checkpoint.header.iterations,
    )


def solve_hidden(
    rules: Rules,
    cache: CachePath = None,
    *,
    tolerance: float | None = None,
    jobs: int | None = None,
    memory: int | None = None,
    progress: Progress = silent,
) -> Solution:
    began = time.perf_counter()
    tolerance = checked_tolerance(tolerance)
    folder = table_folder(rules, cache)
    try:
        needs = estimate_hidden(rules, cache, tolerance, jobs, memory)
        checkpoint = _finished(folder, rules, tolerance)  # without the lock, so a finished one may be read-only
        if checkpoint is None:
            if lack := lack_of_disk(needs.disk_bytes, cache, can_trim=False):
                raise InputError(lack)
            checkpoint = _complete(rules, folder, tolerance, needs.jobs, progress)
        else:
            clear_leftovers(folder)  # of a finer solve that was killed before it stored anything
    except OSError as error:
        raise GopsError(
            f"Cannot store the strategy in {folder}: {error.strerror or error}.",
            Phrase("Make room or allow writing, then run the same command again. Or use another {}.", Option("cache")),
        ) from error
    return _solution(rules, checkpoint, began)


@lru_cache(maxsize=2)
def _loaded(folder: Path, rules: Rules, header: Header) -> HiddenStrategy:
    """The header is here so that a new file is read anew."""
    strategy = stored_strategy(folder, rules)
    if strategy is None:
        raise NotSolved(f"{folder} has just been removed.", Phrase("Run {} again.", Command("solve", rules)))
    if header.exploitability > DEFAULT_TOLERANCE:
        note = "The stored strategy is exploitable by %s. Solve to a smaller tolerance for a better one."
        _log.info(note, bound_text(header.exploitability))
    return completed(strategy)


def equilibrium(
    rules: Rules,
    cache: CachePath = None,
    *,
    max_seconds: float = QUICK_SECONDS,
    jobs: int | None = None,
    progress: Progress = silent,
) -> HiddenStrategy:
    """The strategy of a finished solve, whatever its tolerance. If there is none, it is solved if that is quick."""
    folder = table_folder(rules, cache)
    header = read_header(folder, rules)
    if header and header.finished:
        return _loaded(folder, rules, header)
    seconds = estimate_hidden(rules, cache, None, jobs, None).seconds
    if seconds > max_seconds:
        raise NotSolved(
            f"The game of {rules} is not solved yet, and that takes about {duration_text(seconds)}.",
            Phrase("Run {} first.", Command("solve", rules)),
        )
    solve_hidden(rules, cache, jobs=jobs, progress=progress)
    return equilibrium(rules, cache, max_seconds=max_seconds, jobs=jobs, progress=progress)
