"""`gops engine`: a player that answers questions on stdin."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Annotated

import typer

import gops_solver as gops
from gops_solver import Rules
from gops_solver.cli import options
from gops_solver.cli.games import PLAYER_HELP
from gops_solver.cli.output import note, progress_bar, worded
from gops_solver.frontend import MAX_QUESTION, Progress

_MAX_LINE_BYTES = 4 * (MAX_QUESTION + 1)  # in UTF-8, this many bytes are surely too many characters


def engine(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help=PLAYER_HELP)],
    rules: Rules = Rules(),
    seed: options.SeedOption = None,
    jobs: options.JobsOption = None,
    cache: options.CacheOption = None,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> None:
    """Answer each line of input, such as `bid showing=5`, with a player's mix. It is for other programs to ask."""
    if as_json:
        note("Note: --json has no effect on `gops engine`.")
    with _PassingBar() as bar:
        for answer in gops.engine(player, _lines(), rules, cache, seed=seed, jobs=jobs, progress=bar.report):
            bar.close()
            sys.stdout.buffer.write(f"{worded(answer)}\n".encode())
            sys.stdout.buffer.flush()


def _lines() -> Iterator[str]:
    """Only the beginning of a line that is too long is kept, which is enough to refuse it."""
    stream = sys.stdin.buffer
    while line := stream.readline(_MAX_LINE_BYTES):
        rest = line
        while len(rest) == _MAX_LINE_BYTES and not rest.endswith(b"\n"):
            rest = stream.readline(_MAX_LINE_BYTES)
        yield line.decode(errors="replace")


class _PassingBar(ExitStack):
    """A bar for the rare question that starts a solve. After `close`, the next report opens another."""

    _bar: Progress | None = None

    def report(self, done: float, total: float) -> None:
        if self._bar is None:
            self._bar = self.enter_context(progress_bar("Solving"))
        self._bar(done, total)

    def close(self) -> None:
        self._bar = None
        super().close()
