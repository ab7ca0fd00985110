"""`engine`: any player as a program that answers the questions of the protocol."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial

from gops_solver.analysis.loading import load_player
from gops_solver.formats.protocol.answers import answer_of, refusal_of
from gops_solver.formats.protocol.questions import read_question
from gops_solver.game.chance import chosen_seed
from gops_solver.game.rules import Rules, check_open_bids
from gops_solver.game.view import Mix, View
from gops_solver.players.player import Bot, Player, ViewBot
from gops_solver.players.reads import Reads, equilibrium_reads
from gops_solver.players.registry import PlayerSpec, named_file
from gops_solver.support.errors import Cancelled, GopsError, InputError, NotSolved
from gops_solver.support.progress import Progress, silent
from gops_solver.tablebase.cache import CachePath

_MAX_VARIANTS = 8  # of the rules, each with a bot that is running


def engine(
    player: PlayerSpec,
    questions: Iterable[str],
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Iterator[str]:
    """The player's answer to each line, without a line end. A question is read only when its answer is wanted.

    `rules` stands in for the keys that a question leaves out. A line that cannot be used gets `error MESSAGE`.
    """
    check_open_bids(rules, "The protocol of programs")
    if isinstance(questions, str | bytes) or not isinstance(questions, Iterable):
        raise InputError('Give the questions as a list or a text file, such as ["bid showing=5"].')
    bots = _Bots(player, cache, chosen_seed(seed), jobs, progress)
    file = named_file(player)
    if file is None or file.attribute is not None:  # a table may be for the deck that the questions will name
        load_player(player, rules, cache)
    return _answers(bots, questions, rules)


def _answers(bots: "_Bots", questions: Iterable[str], rules: Rules) -> Iterator[str]:
    with closing(bots):
        for line in questions:
            try:
                answer = answer_of(bots.mix(read_question(line, rules, bots.plays_to_win)))
            except Cancelled:
                raise
            except GopsError as error:
                answer = refusal_of(error)
            yield answer


@dataclass
class _Bots:
    """The player, started for each set of rules when a question first names it."""

    spec: PlayerSpec
    cache: CachePath
    seed: int
    jobs: int | None
    progress: Progress
    _running: dict[Rules, Bot] = field(default_factory=dict)

    def plays_to_win(self, rules: Rules) -> bool:
        return self._bot(rules).reads == Reads.LEAD

    def mix(self, view: View) -> Mix:
        bot = self._bot(view.rules)
        try:
            return bot(view)
        except GopsError:
            self._running.pop(view.rules).close()  # its process may have ended, so the next question starts another
            raise

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1].close()

    def _bot(self, rules: Rules) -> Bot:
        if rules in self._running:
            return self._running[rules]
        if len(self._running) == _MAX_VARIANTS:
            oldest = next(iter(self._running))
            self._running.pop(oldest).close()
        player = load_player(self.spec, rules, self.cache)
        if player.solved_for and not player.learns:
            self._running[rules] = _PatientEquilibrium(player, player.solved_for, self)
        else:
            player.prepare(self.jobs, self.progress)
            self._running[rules] = player.start(f"engine {self.seed}")
        return self._running[rules]


class _PatientEquilibrium(ViewBot):
    """Unlike the player of a match, it waits for a large table only when a question needs one."""

    def __init__(self, player: Player, rules: Rules, engine: _Bots) -> None:
        from gops_solver.tablebase.probe import Tablebase  # Numba is slow to import
        from gops_solver.tablebase.sources import BRIEF_SECONDS

        self.reads = equilibrium_reads(rules)
        self._brief_seconds = BRIEF_SECONDS
        self._solve_table = partial(player.prepare, engine.jobs, engine.progress)
        self._tablebase = Tablebase(rules, engine.cache, jobs=engine.jobs, progress=engine.progress)
        with suppress(InputError):  # it takes long, or does not fit this machine
            self._tablebase.require(max_seconds=BRIEF_SECONDS)

    def __call__(self, view: View) -> Mix:
        try:
            mix = self._tablebase.strategy(view.position, max_seconds=self._brief_seconds).mine
        except NotSolved:
            with suppress(InputError):  # this position alone may still be within reach
                self._solve_table()
            mix = self._tablebase.strategy(view.position).mine
        return {card: chance for card, chance in mix.items() if chance}
