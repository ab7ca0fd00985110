"""The audit of a strategy for hidden bids: its checksums, and its certificate by a fresh best reply."""

from collections.abc import Iterator
from pathlib import Path

from gops_solver.analysis.verify.result import Check
from gops_solver.game.rules import Rules
from gops_solver.hidden.response import best_reply
from gops_solver.hidden.stored import read_checkpoint, strategy_from
from gops_solver.support.errors import NotSolved
from gops_solver.support.progress import Progress
from gops_solver.support.remedies import Command, Phrase

_ROUNDING = 1e-12


def check_strategy(folder: Path, rules: Rules, progress: Progress) -> Iterator[Check]:
    stored = read_checkpoint(folder, rules)
    if stored is None or not stored.header.finished:
        raise NotSolved(f"There is no finished strategy at {folder}.", Phrase("Run {} first.", Command("solve", rules)))
    yield Check("arrays", count=len(stored.state), worst_difference=0.0, problems=())

    strategy = strategy_from(rules, stored.header, stored.state.total)
    stated = stored.header.exploitability
    found = best_reply(strategy, rules, progress=progress).value
    difference = abs(found - stated)
    problems = []
    if not (stored.state.total >= 0).all():
        problems.append("The strategy has weights that are no probabilities.")
    if not difference <= _ROUNDING:  # written so that NaN fails too
        problems.append(f"Its exploitability is stated as {stated:.6g}, but the best reply gains {found:.6g}.")
    summary = f"The best reply gains {found:.3g}."
    yield Check("certificate", strategy.information_set_count, difference, tuple(problems), summary)
