"""`engine`: any player as a program that answers the questions of the protocol."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field

from gops_solver.analysis.loading import load_player
from gops_solver.formats.protocol.answers import answer_of, refusal_of
from gops_solver.formats.protocol.questions import read_question
from gops_solver.game.chance import chosen_seed
from gops_solver.game.rules import Rules, check_open_bids
from gops_solver.game.view import Bid, Bot, View
from gops_solver.players.needs import prepare_players, require_tables
from gops_solver.players.player import Mix, Player, mix_of
from gops_solver.players.registry import PlayerSpec, named_file
from gops_solver.players.seating import seated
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
                answer = answer_of(bots.mix(read_question(line, rules)))
            except Cancelled:
                raise
            except GopsError as error:
                answer = refusal_of(error)
            yield answer


@dataclass(frozen=True)
class _Running:
    name: str
    bot: Bot
    close: Callable[[], None]


@dataclass
class _Bots:
    """The player, started for each set of rules when a question first names it."""

    spec: PlayerSpec
    cache: CachePath
    seed: int
    jobs: int | None
    progress: Progress
    _running: dict[Rules, _Running] = field(default_factory=dict)

    def mix(self, view: View) -> Mix:
        running = self._running.get(view.rules) or self._start(view.rules)
        try:
            return mix_of(running.bot, view, running.name)
        except GopsError:
            self._running.pop(view.rules).close()  # its process may have ended, so the next question starts another
            raise

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1].close()

    def _start(self, rules: Rules) -> _Running:
        if len(self._running) == _MAX_VARIANTS:
            oldest = next(iter(self._running))
            self._running.pop(oldest).close()
        player = load_player(self.spec, rules, self.cache)
        seat = ExitStack()
        if player.name.partition(":")[0] == "equilibrium" and player.oracle:
            bot = self._equilibrium(player, player.oracle.rules)
        else:
            require_tables([player], self.cache, None, self.jobs, self.progress)
            prepare_players([player], self.progress)
            (bot,) = seat.enter_context(seated([player], self.seed))
        self._running[rules] = _Running(player.name, bot, seat.close)
        return self._running[rules]

    def _equilibrium(self, player: Player, rules: Rules) -> Bot:
        """Unlike the player of a match, it waits for a large table only when a question needs one."""
        from gops_solver.tablebase.probe import Tablebase  # Numba is slow to import
        from gops_solver.tablebase.sources import BRIEF_SECONDS

        tablebase = Tablebase(rules, self.cache, jobs=self.jobs, progress=self.progress)
        with suppress(InputError):  # it takes long, or does not fit this machine
            tablebase.require(max_seconds=BRIEF_SECONDS)

        def bid(view: View) -> Bid:
            if len(view.mine) == 1:
                return view.mine[0]
            try:
                return tablebase.strategy(view.position, max_seconds=BRIEF_SECONDS).mine
            except NotSolved:
                with suppress(InputError):  # this position alone may still be within reach
                    require_tables([player], self.cache, None, self.jobs, self.progress)
                return tablebase.strategy(view.position).mine

        return bid
