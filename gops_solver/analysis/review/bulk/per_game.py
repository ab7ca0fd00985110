"""The CSV file with a row for each player of each game."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from gops_solver.analysis.review.bulk.games import NumberedGame
from gops_solver.formats.csv_output import WriteRow, csv_writer, figure_cell, text_cell
from gops_solver.game.rules import Rules, written_rules
from gops_solver.walk.groups import Floats

WriteGame = Callable[[NumberedGame, Floats], None]
"""Takes a game, and for each seat the cost of its bid in each round."""

_HEADINGS = (
    *("game", "seat", "player", "opponent", "score", "opponent_score", "rounds"),
    *("mistakes", "costly_bids", "worst_round", "worst_cost"),
    *written_rules(Rules()),
)


@contextmanager
def per_game_writer(path: Path) -> Iterator[WriteGame]:
    with csv_writer(path) as write:
        write(_HEADINGS)
        yield partial(_write_game, write)


def _write_game(write: WriteRow, game: NumberedGame, costs: Floats) -> None:
    names = [text_cell(name) for name in game.record.players]
    scores = [f"{score:g}" for score in game.record.scores]
    rules = written_rules(game.rules).values()
    for seat, by_round in enumerate(costs.tolist()):
        other = 1 - seat
        played = names[seat], names[other], scores[seat], scores[other], len(game.record.prizes)
        costly_bids = sum(cost > 0 for cost in by_round)
        worst_cost = max(by_round)
        worst_round = by_round.index(worst_cost) + 1 if worst_cost else ""
        graded = figure_cell(sum(by_round)), costly_bids, worst_round, figure_cell(worst_cost)
        write([game.number, seat + 1, *played, *graded, *rules])
