"""Results go to stdout; notes and progress go to stderr. Nothing printed is read as markup."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console, RenderableType
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.progress import Progress as Bar
from rich.table import Table

from gops_solver.errors import printable as printable
from gops_solver.progress import Progress

_PIPE_WIDTH = 200  # a pipe has no edge to wrap at


def console(*, stderr: bool = False) -> Console:
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _PIPE_WIDTH
    return Console(stderr=stderr, width=width, markup=False, highlight=False, emoji=False)


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def show(result: RenderableType = "") -> None:
    if isinstance(result, str):
        console().print(_printable_lines(result), soft_wrap=True)
    else:
        console().print(result)


def note(text: str) -> None:
    console(stderr=True).print(_printable_lines(text), soft_wrap=True)


def show_json(document: Any) -> None:
    print(json.dumps(document, allow_nan=False), flush=True)


def grid(*headings: str) -> Table:
    """An empty table in the house style: a label column, then figures."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at, heading in enumerate(headings):
        table.add_column(printable(heading), justify="right" if at else "left", overflow="fold")
    return table


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar with the time left, which appears at the first report. In a log it is a line for every tenth."""
    screen = console(stderr=True)
    columns = TextColumn(label, markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bar = Bar(
        *columns,
        TimeRemainingColumn(),
        TextColumn("left"),
        console=screen,
        transient=True,
        speed_estimate_period=600,
        redirect_stdout=False,
    )
    task, logged = bar.add_task(label, start=False), 0

    def report(done: float, total: float) -> None:
        nonlocal logged
        if done < bar.tasks[0].completed:  # the next piece of work, such as the games after a solve
            bar.reset(task)
            logged = 0
        bar.start_task(task)
        bar.update(task, completed=done, total=total or 1)
        state = bar.tasks[0]
        if screen.is_terminal:
            bar.start()
        elif (state.elapsed or 0) > 5 and state.time_remaining and state.percentage // 10 > logged:
            logged = int(state.percentage // 10)
            note(f"{label}: {state.percentage:.0f}%, about {state.time_remaining:.0f} s left")

    try:
        yield report
    finally:
        if screen.is_terminal:
            bar.stop()
