"""The seats of a series in which a bot's fault loses one game: the bot is started again, or dropped."""

from contextlib import ExitStack
from dataclasses import dataclass, field

from gops_solver.game.view import Bot, View
from gops_solver.players.apart.bot_apart import BotApart
from gops_solver.players.player import Mix, Player, mix_of, moment
from gops_solver.players.seating import started
from gops_solver.support.errors import GopsError, printable

MAX_FAULTS_IN_A_ROW = 10
MAX_OVERRUNS = 3  # each can cost the whole time limit


@dataclass(frozen=True)
class Fault:
    """Why a player forfeited. Control characters in the texts are spelt out, but for the line ends of `output`."""

    message: str
    """The error, with the round and the position."""
    output: str = ""
    """Up to 2,000 characters of what its process printed."""
    game: int | None = None
    """Counted from 1. None if it could not even be loaded."""
    opponents: tuple[str, ...] = ()


def fault_of(message: str, output: str, game: int | None = None, opponents: tuple[str, ...] = ()) -> Fault:
    lines = output.rstrip("\n").split("\n")
    return Fault(printable(message), "\n".join(map(printable, lines)), game, opponents)


def output_with(error: GopsError) -> str:
    """A bot that fails to start leaves its output in the notes of the error."""
    return "".join(getattr(error, "__notes__", ()))


@dataclass
class Conduct:
    """What one player has done wrong in a series."""

    forfeits: int = 0
    first_error: Fault | None = None
    dropped: bool = False


@dataclass
class Seat:
    """A player's place in a series. Its bot is started when it is next asked, and ends with `close`."""

    player: Player
    seed: str
    opponents: tuple[str, ...]
    games: int
    conduct: Conduct
    _bot: Bot | None = None
    _running: ExitStack = field(default_factory=ExitStack)
    _last_lost: int | None = None
    _faults_in_a_row: int = 0
    _overruns: int = 0

    def close(self) -> None:
        self._bot = None
        self._running.close()

    def mix(self, view: View, game: int) -> Mix | None:
        """None if it forfeits the game with that number."""
        try:
            return mix_of(self._bot or self._start(game), view, self.player.name)
        except GopsError as error:
            is_users = self.player.is_user_code or self.player.path is not None
            if not is_users:
                raise  # a built-in player fails only when its table does
            self._forfeit(error, view, game)
            return None

    def _start(self, game: int) -> Bot:
        """After a fault it gets other random numbers, since the same ones might lead to the same fault."""
        seed = self.seed if self._last_lost is None else f"{self.seed} from {game}"
        self._bot = self._running.enter_context(started(self.player, seed))
        return self._bot

    def _forfeit(self, error: GopsError, view: View, game: int) -> None:
        bot = self._bot
        program = bot.program if isinstance(bot, BotApart) else None
        if program:
            program.hurry()
        self.close()
        if self.conduct.first_error is None:
            place = moment(view)
            message = str(error) if place in str(error) else f"{self.player.name} failed {place}. {error}"
            output = program.output if program else output_with(error)
            self.conduct.first_error = fault_of(message, output, game + 1, self.opponents)

        self._faults_in_a_row = self._faults_in_a_row + 1 if self._last_lost == game - 1 else 1
        self._last_lost = game
        never_started = bot is None
        if program and program.overran:
            self._overruns += 1
            never_started = not program.has_answered
        keeps_failing = self._faults_in_a_row == min(MAX_FAULTS_IN_A_ROW, self.games) or self._overruns == MAX_OVERRUNS
        self.conduct.dropped = never_started or keeps_failing
