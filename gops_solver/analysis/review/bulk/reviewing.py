"""`review_all`: check the games, see to the tables, and grade a batch at a time."""

from contextlib import nullcontext
from itertools import islice
from pathlib import Path

from gops_solver.analysis.review.bulk.games import Games, GamesSpec
from gops_solver.analysis.review.bulk.grader import Grader
from gops_solver.analysis.review.bulk.needs import Needs
from gops_solver.analysis.review.bulk.per_game import per_game_writer
from gops_solver.analysis.review.bulk.result import BulkReview, check_csv_path
from gops_solver.formats.records.entries import stated_rules
from gops_solver.game.rules import Objective, Order, Ties
from gops_solver.support.errors import InputError
from gops_solver.support.outputs import check_not_input
from gops_solver.support.progress import Progress, silent
from gops_solver.support.quantities import whole_number
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.probe import Tablebase
from gops_solver.tablebase.solve import UNASKED_SECONDS

GAMES_AT_ONCE = 1000  # this bounds the memory


def review_all(
    games: GamesSpec,
    cache: CachePath = None,
    *,
    objective: Objective | None = None,
    from_round: int = 1,
    cards: int | None = None,
    ties: Ties | None = None,
    order: Order | None = None,
    skip_illegal: bool = False,
    per_game: str | Path | None = None,
    max_seconds: float = UNASKED_SECONDS,
    jobs: int | None = None,
    progress: Progress = silent,
) -> BulkReview:
    """Grade both players of every game in a file of any size, or in a list of records.

    `cards`, `ties` and `order` are the rules of a CSV file that does not state them. `per_game` is a CSV file to write
    each game's figures to. Nothing is graded until every game is checked and the solved values are within reach.
    """
    if whole_number(from_round, "The round") < 1:
        raise InputError(f"There is no round {from_round}. Rounds count from 1.")
    stated_rules(objective=objective)
    source = Games(games, stated_rules(cards=cards, ties=ties, order=order), objective, from_round)
    if per_game is not None:
        check_csv_path(Path(per_game))
        check_not_input(per_game, [source.path] if source.path else [])
    survey = source.survey(skip_illegal, progress)
    Needs(cache, jobs, from_round, max_seconds).meet(survey.games, progress)

    def while_solving(done: float, total: float) -> None:
        """The end of a game may be solved on demand. That can be stopped, but is no work of its own to count."""
        progress(grader.games, survey.games.total())

    tablebases = {rules: Tablebase(rules, cache, jobs=jobs, progress=while_solving) for rules in survey.games}
    with per_game_writer(Path(per_game)) if per_game else nullcontext() as write:
        grader = Grader(tablebases, from_round, write)
        reviewable = source.surveyed(survey)
        while batch := list(islice(reviewable, GAMES_AT_ONCE)):
            grader.grade(batch)
            progress(grader.games, survey.games.total())
    return BulkReview(
        games=grader.games,
        players=grader.summaries(),
        from_round=from_round,
        error_bound=grader.error_bound,
        skipped=survey.skipped,
        skip_reasons=tuple(survey.skip_reasons),
    )
