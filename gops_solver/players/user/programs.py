"""Bots in a process of their own: a program in any language, and a bot's file, which `host` makes into such a program.

Both are asked in the words of the protocol.
"""

import json
import os
import shlex
import shutil
import sys
import weakref
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

from gops_solver.formats.protocol.answers import read_answer
from gops_solver.formats.protocol.asking import question_of
from gops_solver.game.arrays import Floats
from gops_solver.game.rules import Rules, check_open_bids, written_rules
from gops_solver.game.view import Mix, View
from gops_solver.game.views import Views
from gops_solver.players.player import GAMES_IN_STEP, SINGLE_GAME, Player, ViewBot, as_rows, failed
from gops_solver.players.reads import Change, Reads
from gops_solver.players.user import host
from gops_solver.players.user.code import checked_mix
from gops_solver.players.user.process import BotProcess, Limits
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import read_text

MAX_FILE_BYTES = 10_000_000

_SEED_BITS = 31  # fits an integer of any language

# The host is found along our own module path, which is given as the arguments. It then sets the bot's.
_RUN_HOST = f"""\
import gc, sys
gc.disable()
installed = sys.path[:]
sys.path[:] = sys.argv[1:]
from {host.__name__} import serve
serve(installed)
"""


def words_of(command: str) -> list[str]:
    """Quotes keep words together, as in a shell, and nothing else of a shell applies."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if os.name == "nt":
        lexer.escape = ""  # a backslash is part of a path there
    try:
        words = list(lexer)
    except ValueError:
        raise InputError(f"The command {quoted(command)} has a quote that is not closed. Close it.") from None
    if not words or "\0" in command:
        raise InputError(f'{quoted(command)} is no command. Name a program, as in "run:perl bot.pl".')
    return words


def program_player(name: str, command: str, rules: Rules, seats: int, limits: Limits, positional: bool) -> Player:
    """The program is not run yet. The player can be pickled."""
    if seats != 2:
        raise InputError(f"{name} cannot play: the protocol is for two players. With three, use a bot's file.")
    check_open_bids(rules, "The protocol of programs")
    words = words_of(command)
    if not limits.forfeit and not shutil.which(words[0]):
        raise InputError(
            f"{name} cannot be started: there is no program {quoted(words[0])} that may be run. "
            'Check the path, or name its interpreter first, as in "run:perl bot.pl".'
        )
    make = partial(_start_program, words, limits, positional)
    return Player(name, make, learns=True, is_users=True, seconds_a_game=SINGLE_GAME)


def _start_program(command: list[str], limits: Limits, positional: bool, name: str, seed: str) -> "ProgramBot":
    environment = {"PYTHONUNBUFFERED": "1", **os.environ, "GOPS_SEED": str(Random(seed).getrandbits(_SEED_BITS))}
    bot = ProgramBot(name, BotProcess(name, command, environment, None, limits))
    bot.reads = Reads.LEAD if positional else Reads.HISTORY
    return bot


class ProgramBot(ViewBot):
    """Nobody can see what a program reads or keeps, so only its author's word tells."""

    games_at_once = 1

    def __init__(self, name: str, process: BotProcess) -> None:
        self.process = process
        self._name = name
        self._close = weakref.finalize(self, process.close)

    def __call__(self, view: View) -> Mix:
        try:
            [answer] = self.process.ask(self._question(view))
            return self._mix_in(answer, view)
        except InputError as error:
            raise failed(self._name, view, error) from None

    def change(self) -> Change:
        return Change.UNSEEN if self.reads == Reads.HISTORY else Change.NOTHING

    def close(self) -> None:
        self._close()

    def _question(self, view: View) -> str:
        return f"{question_of(view)}\n"

    def _mix_in(self, answer: str, view: View) -> Mix:
        return checked_mix(read_answer(answer), view.hands[0])


@dataclass(frozen=True)
class _BotFile:
    """The source is read once, so that a file that is edited during a run plays it all alike."""

    path: Path
    source: str
    attribute: str
    rules: Rules
    limits: Limits


def file_player(path: Path, attribute: str, rules: Rules, limits: Limits) -> Player:
    """The file is tried once now, so that a broken one is refused before any long work. The player can be pickled."""
    file = _BotFile(path, read_text(path, MAX_FILE_BYTES), attribute, rules, limits)
    name = f"{path.name}:{attribute}"
    player = Player(name, partial(FileBot, file), learns=True, is_users=True, path=path, seconds_a_game=SINGLE_GAME)
    player.start().close()
    return player


class FileBot(ProgramBot):
    def __init__(self, file: _BotFile, name: str, seed: str) -> None:
        module_path = [os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)]  # noqa: PTH100
        command = [sys.executable, "-P", "-u", "-c", _RUN_HOST, *module_path]
        folder = file.path.resolve().parent
        super().__init__(name, BotProcess(str(file.path), command, _host_environment(), folder, file.limits))
        self._is_watched = False
        try:
            self.games_at_once = GAMES_IN_STEP if self._load(file, seed) == host.TAKES_BATCHES else 1
        except BaseException as error:
            self.close()
            if self.process.output:
                error.add_note(self.process.output)
            raise

    def mixes(self, views: Views) -> Floats:
        """A question to another process costs more than most bids, so all of these go together."""
        listed = list(views)
        mixes: list[Mix] = []
        try:
            questions = "".join([f"{host.TOGETHER} {len(listed)}\n", *map(self._question, listed)])
            for answer, view in zip(self.process.ask(questions, len(listed)), listed, strict=True):
                mixes.append(self._mix_in(answer, view))
        except InputError as error:
            raise failed(self._name, listed[len(mixes)], error) from None
        finally:
            self._note_reads()
        return as_rows(mixes, views.rules)

    def watch(self) -> None:
        self._is_watched = True
        self.reads = Reads(self._number(host.WATCH))

    def change(self) -> Change:
        return Change(self._number(host.CHANGE))

    def _question(self, view: View) -> str:
        return f"{question_of(view, whole=True)}\n"

    def _mix_in(self, answer: str, view: View) -> Mix:
        return super()._mix_in(_unless_error(answer), view)

    def _load(self, file: _BotFile, seed: str) -> str:
        request = host.Request(
            str(file.path), str(file.path.resolve()), file.source, file.attribute, written_rules(file.rules), seed
        )
        try:
            [answer] = self.process.ask(f"{json.dumps(request)}\n")
        except InputError as ending:
            raise ending.within(f"{file.path} could not be loaded. ") from None
        return _unless_error(answer)

    def _note_reads(self) -> None:
        if self._is_watched and self.process.is_ready:
            self.reads = Reads(self._number(host.READS))

    def _number(self, question: str) -> int:
        [answer] = self.process.ask(f"{question}\n")
        if not answer.isdecimal():
            raise InputError(f"{self._name} sent a line that is no answer. Have it write only to its own files.")
        return int(answer)


def _unless_error(answer: str) -> str:
    if answer.startswith(host.ERROR):
        raise InputError(answer.removeprefix(host.ERROR))
    return answer


def _host_environment() -> dict[str, str]:
    """With a fixed hash seed, a set of strings has the same order in every run. Paths must hold in its folder too."""
    environment = {"PYTHONHASHSEED": "0", **os.environ}
    for name in ("PYTHONPATH", "GOPS_CACHE"):
        if paths := environment.get(name):
            entries = (os.path.expanduser(path) for path in paths.split(os.pathsep))  # noqa: PTH111
            environment[name] = os.pathsep.join(map(os.path.abspath, entries))
    return environment
