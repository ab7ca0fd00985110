"""The seats of a series in which a bot's fault loses one game: the bot is started again, or dropped."""

from dataclasses import dataclass

from gops_solver.game.view import Mix, View
from gops_solver.players.player import Bot, Player, ViewBot, failed
from gops_solver.players.user.programs import ProgramBot
from gops_solver.support.errors import Cancelled, GopsError, InputError, printable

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


class Seat(ViewBot):
    """A user's player in a series. Its bot is started when it is next asked, and a fault gives an empty mix."""

    games_at_once = 1

    def __init__(self, player: Player, seed: str, opponents: tuple[str, ...], games: int, conduct: Conduct) -> None:
        self.fault: str | None = None
        """Why it has forfeited the game in progress, if it has."""
        self._player = player
        self._seed = seed
        self._opponents = opponents
        self._games = games
        self._conduct = conduct
        self._bot: Bot | None = None
        self._game = 1
        self._faults_in_a_row = 0
        self._overruns = 0

    def __call__(self, view: View) -> Mix:
        try:
            return (self._bot or self._start(view))(view)
        except Cancelled:
            raise
        except GopsError as error:
            self._forfeit(error)
            return {}

    def next_game(self) -> None:
        if not self.fault:
            self._faults_in_a_row = 0
        self.fault = None
        self._game += 1

    def close(self) -> None:
        bot, self._bot = self._bot, None
        if bot:
            bot.close()

    def _start(self, view: View) -> Bot:
        """After a fault it gets other random numbers, since the same ones might lead to the same fault."""
        try:
            self._bot = self._player.start(self._seed if self._game == 1 else f"{self._seed} from {self._game}")
        except InputError as error:
            placed = failed(self._player.name, view, error)
            placed.add_note(output_with(error))
            raise placed from error
        return self._bot

    def _forfeit(self, error: GopsError) -> None:
        process = self._bot.process if isinstance(self._bot, ProgramBot) else None
        never_started = self._bot is None
        if process:
            process.hurry()
        self.close()
        fault = fault_of(str(error), process.output if process else output_with(error), self._game, self._opponents)
        self.fault = fault.message
        self._conduct.first_error = self._conduct.first_error or fault
        self._faults_in_a_row += 1
        if process and process.overran:
            self._overruns += 1
            never_started = not process.has_answered
        keeps_failing = self._faults_in_a_row == min(MAX_FAULTS_IN_A_ROW, self._games) or self._overruns == MAX_OVERRUNS
        self._conduct.dropped = never_started or keeps_failing
