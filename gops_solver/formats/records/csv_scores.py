"""The scores in a CSV file of games. They are the only sign of a tie rule that was not stated."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from gops_solver.formats.records.csv_cells import number_in
from gops_solver.formats.records.entries import has_scores
from gops_solver.game.record import Record
from gops_solver.game.referee import Game
from gops_solver.game.rules import Ties, has_pot
from gops_solver.support.errors import InputError
from gops_solver.support.remedies import Option, Phrase

_Scores = list[tuple[float, ...]]
"""Both players' figures for each round."""


def check_final_scores(record: Record, cells: Sequence[str]) -> None:
    scores = [number for cell in cells if (number := number_in(cell)) is not None]
    if len(scores) == len(record.scores) and not has_scores(record, scores):
        cause = f"With ties {record.rules.ties}, the bids give the scores {list(record.scores)}, not {scores}."
        remedy = Phrase("Check the bids and {}, or take the scores out.", Option("ties"))
        raise InputError(cause, remedy)


def check_round_scores(record: Record, cells_by_round: Sequence[Sequence[str]]) -> None:
    """A round's scores can mean many things. They are refused only if they fit a tie rule that changes the play."""
    logged = [tuple(number_in(cell) or 0 for cell in cells) for cells in cells_by_round]
    if not any(map(any, logged)):
        return
    readings = logged, list(accumulate(logged, _added))  # as running totals, and as each round's own points
    if _running_scores(record, record.rules.ties) in readings:
        return
    others: list[Ties] = ["split", "discard"] if has_pot(record.rules) else ["carry"]
    for ties in others:
        if _running_scores(record, ties) in readings:
            cause = f"The scores are those of a game with ties {ties}, not {record.rules.ties}."
            raise InputError(cause, Phrase("Use {}, or take the scores out.", Option("ties", ties)))


def _added(total: tuple[float, ...], points: tuple[float, ...]) -> tuple[float, ...]:
    return total[0] + points[0], total[1] + points[1]


def _running_scores(record: Record, ties: Ties) -> _Scores:
    game = Game(replace(record.rules, ties=ties), record.prizes)
    scores = []
    for bids in zip(*record.bids, strict=True):
        game.play(bids)
        scores.append(tuple(game.scores))
    return scores
