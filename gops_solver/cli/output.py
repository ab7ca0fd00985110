"""Results go to stdout; notes and progress go to stderr. Nothing printed is read as markup.

A `Phrase` from the library is printed in the words of the command line.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from rich import box
from rich.console import Console, RenderableType
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.progress import Progress as Bar
from rich.table import Table

from gops_solver.frontend import CommandLine, Progress, printable

_PIPE_WIDTH = 200  # a pipe has no edge to wrap at
_PACE_SECONDS = 600  # the time left goes by the pace over this long
_QUIET_SECONDS = 5  # work that is over sooner leaves nothing in a log

worded = CommandLine()
"""Puts the library's remedies in flags and commands."""


def console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else _PIPE_WIDTH
    return Console(stderr=stderr, width=width, markup=False, highlight=False, emoji=False)


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def show(result: RenderableType = "") -> None:
    if isinstance(result, str):
        console().print(_printable_lines(worded(result)), soft_wrap=True)
    else:
        console().print(result)


def note(text: str) -> None:
    console(stderr=True).print(_printable_lines(worded(text)), soft_wrap=True)


def show_json(document: Any) -> None:
    print(json.dumps(_with_phrases_worded(document), allow_nan=False), flush=True)


def _with_phrases_worded(document: Any) -> Any:
    match document:
        case str():
            return worded(document)
        case dict():
            return {key: _with_phrases_worded(value) for key, value in document.items()}
        case list() | tuple():
            return [_with_phrases_worded(item) for item in document]
    return document


def grid(*headings: str) -> Table:
    """An empty table in the house style: a label column, then figures."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at, heading in enumerate(headings):
        table.add_column(printable(heading), justify="right" if at else "left", overflow="fold")
    return table


class _ProgressBar:
    def __init__(self, label: str) -> None:
        self._label = label
        self._screen = console(stderr=True)
        self._bar = Bar(
            TextColumn(label, markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            TimeRemainingColumn(),
            TextColumn("left"),
            console=self._screen,
            transient=True,
            speed_estimate_period=_PACE_SECONDS,
            redirect_stdout=False,
        )
        self._bar.add_task(label, start=False)
        self._task = self._bar.tasks[0]
        self._tenths_logged = 0

    def report(self, done: float, total: float) -> None:
        if done < self._task.completed:  # the next piece of work, such as the games after a solve
            self._bar.reset(self._task.id)
            self._tenths_logged = 0
        self._bar.start_task(self._task.id)
        self._bar.update(self._task.id, completed=done, total=total or 1)
        if self._screen.is_terminal:
            self._bar.start()
        else:
            self._log()

    def close(self) -> None:
        if self._screen.is_terminal:
            self._bar.stop()

    def _log(self) -> None:
        task = self._task
        tenths = int(task.percentage // 10)
        if (task.elapsed or 0) > _QUIET_SECONDS and task.time_remaining and tenths > self._tenths_logged:
            self._tenths_logged = tenths
            note(f"{self._label}: {task.percentage:.0f}%, about {task.time_remaining:.0f} s left")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar with the time left, which appears at the first report. In a log it is a line for every tenth."""
    with closing(_ProgressBar(label)) as bar:
        yield bar.report
