"""`run:COMMAND`: a program in any language, asked in the words of the protocol."""

import os
import shlex
import time
from collections.abc import Sequence
from random import Random

from gops_solver.formats.protocol.answers import read_answer
from gops_solver.formats.protocol.questions import question_of
from gops_solver.game.view import Bid, View
from gops_solver.players.apart.bot_apart import BotApart
from gops_solver.players.apart.program import Program, running
from gops_solver.players.oversight import Oversight
from gops_solver.players.watching import Reads
from gops_solver.support.errors import InputError, quoted

_SEED_BITS = 31  # fits an integer of any language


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


class ProgramBot(BotApart):
    """The program, started afresh. It is sent the whole view, and nobody can see which parts it reads."""

    def __init__(self, name: str, command: Sequence[str], oversight: Oversight, seed: str | None = None) -> None:
        environment = {"PYTHONUNBUFFERED": "1", **os.environ}
        if seed is not None:
            environment["GOPS_SEED"] = str(Random(seed).getrandbits(_SEED_BITS))
        super().__init__(Program(name, running(command, environment), oversight), Reads.HISTORY)

    def __call__(self, view: View) -> Bid:
        question = question_of(view).encode()
        asked_at = time.perf_counter()
        answer = self.program.ask(question)
        self.seconds += time.perf_counter() - asked_at
        return read_answer(answer.decode(errors="replace"))
