"""`review_all`: check every game, see to the tables, and grade a batch at a time."""

import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from gops_solver.analysis.review.grading import bid_costs, check_reviewable, judge, needs_table, played_rounds
from gops_solver.analysis.review.summary import (
    BulkReview,
    PlayerReview,
    PlayerTotals,
    SkippedGames,
    check_csv_path,
    rule_cells,
    rule_headings,
)
from gops_solver.formats.csv_output import WriteRow, csv_writer, figure_cell, text_cell
from gops_solver.formats.records.entries import StatedRules, check_as_stated, stated_rules
from gops_solver.formats.records.files import GameFile
from gops_solver.formats.records.logs import FromZero
from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.record import Record
from gops_solver.game.rules import Objective, Order, Rules, Ties
from gops_solver.game.scoring import forfeit_scores, lead_of
from gops_solver.game.slots import slots_in_turn
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.outputs import check_not_input
from gops_solver.support.progress import Progress, silent
from gops_solver.support.quantities import whole_number
from gops_solver.support.remedies import Option, Phrase
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.probe import Tablebase
from gops_solver.tablebase.solve import UNASKED_SECONDS

GAMES_AT_ONCE = 4000  # this bounds the memory

_REASONS_KEPT = 20
_GAMES_PER_REPORT = 1000

# A checked game. Its rules and its players go by their places in a survey, and its cards are as `played_rounds` wants.
_GAME = np.dtype(
    [("number", "i8"), ("rules", "i4"), ("players", "i4", 2), ("scores", "f8", 2), ("cards", "u1", (3, MAX_CARDS))]
)
_GRADE = np.dtype([("costs", "f8", (2, MAX_CARDS)), ("typical_error", "f8")])

_Margins = dict[tuple[Rules, str], Counter[float]]
"""By the rules and a player's name, how often a game ended with each margin."""

_PER_GAME_HEADINGS = (
    *("game", "seat", "player", "opponent", "score", "opponent_score", "rounds"),
    *("mistakes", "costly_bids", "worst_round", "worst_cost"),
)


def review_all(
    games: str | os.PathLike[str] | Iterable[Record],
    cache: CachePath = None,
    *,
    objective: Objective | None = None,
    from_round: int = 1,
    cards: int | None = None,
    ties: Ties | None = None,
    order: Order | None = None,
    prize_deck: Iterable[int] | None = None,
    columns: Mapping[str, str] | None = None,
    from_zero: FromZero | None = None,
    skip_illegal: bool = False,
    per_game: str | Path | None = None,
    approximate: bool = False,
    max_seconds: float = UNASKED_SECONDS,
    jobs: int | None = None,
    progress: Progress = silent,
) -> BulkReview:
    """Grade both players of every game in a file of any size, or in a list of records.

    The keywords from `cards` to `from_zero` say what a log does not, as for `GameFile`. `per_game` is a CSV
    file to write each game's figures to. With `approximate`, the shipped approximation takes the place of a missing
    13-card table. Nothing is graded until every game is checked and the solved values are within reach.
    """
    if not isinstance(games, str | os.PathLike | Iterable):
        raise InputError(f"Give a file of games or a list of records, not {quoted(games)}.")
    if whole_number(from_round, "The round") < 1:
        raise InputError(f"There is no round {from_round}. Rounds count from 1.")
    stated_rules(objective=objective)
    stated = stated_rules(cards=cards, ties=ties, order=order, prize_deck=prize_deck)
    path = Path(games) if isinstance(games, str | os.PathLike) else None
    if per_game is not None:
        check_csv_path(Path(per_game))
        check_not_input(per_game, [path] if path else [])
    entries: Iterable[tuple[int, Any]]
    if isinstance(games, str | os.PathLike):
        entries = GameFile(Path(games), columns=columns, from_zero=from_zero, **stated)
    else:
        entries = enumerate(games, 1)

    def while_grading(done: float, total: float) -> None:
        """The end of a game may be solved on demand. That can be stopped, but is no work of its own to count."""
        progress(grader.games, survey.games.total())

    with ExitStack() as files:
        survey = _Survey(files.enter_context(TemporaryFile()), path, stated, from_round, skip_illegal)
        survey.go_through(entries, objective, progress)
        judges = {judge(rules, cache, approximate, jobs, progress): count for rules, count in survey.games.items()}
        _solve_tables(judges, from_round, approximate, max_seconds)

        tablebases = [judge(rules, cache, approximate, jobs, while_grading) for rules in survey.games]
        write = files.enter_context(csv_writer(Path(per_game))) if per_game else None
        grader = _Grader(tablebases, list(survey.names), from_round, write)
        for batch in survey.batches():
            grader.grade(batch)
            progress(grader.games, survey.games.total())
    return BulkReview(
        games=grader.games,
        players=grader.summaries(survey.margins),
        from_round=from_round,
        error_bound=None if grader.typical_error else grader.error_bound,
        columns=entries.columns if isinstance(entries, GameFile) else {},
        skipped=survey.skipped,
        skip_reasons=tuple(survey.skip_reasons),
        skipped_by_player=survey.skipped_by_player(),
        typical_error=grader.typical_error or None,
    )


class _Survey:
    """Checks and counts the games. They wait in a scratch file, since reading one costs more than grading it."""

    def __init__(
        self, scratch: IO[bytes], path: Path | None, stated: StatedRules, from_round: int, skip_illegal: bool
    ) -> None:
        self.games: Counter[Rules] = Counter()
        """By the rules that they are judged by."""
        self.names: dict[str, int] = {}
        self.margins: _Margins = defaultdict(Counter)
        self.skipped = 0
        self.skip_reasons: list[str] = []
        self._skipped_games: Counter[str] = Counter()
        self._illegal_games: Counter[str] = Counter()
        self._scratch = scratch
        self._path = path
        self._stated = stated
        self._from_round = from_round
        self._skip_illegal = skip_illegal

    def go_through(self, entries: Iterable[tuple[int, Any]], objective: Objective | None, progress: Progress) -> None:
        """Each entry is a game or what is wrong with it, after its line in the file or its number in the list."""
        judged_by: dict[Rules, Rules] = {}
        places: dict[Rules, int] = {}
        for number, (line, game) in enumerate(entries, 1):
            if number % _GAMES_PER_REPORT == 1:
                progress(0, 0)
            is_accepted = self._accepts(line, game)
            if not (is_accepted or self._is_forfeited_early(game)):
                continue
            if game.rules not in judged_by:
                judged_by[game.rules] = replace(game.rules, objective=objective or game.rules.objective)
            rules = judged_by[game.rules]
            self._count_result(game, rules)
            if is_accepted:
                self.games[rules] += 1
                self._keep(number, game, places.setdefault(rules, len(places)))
        if self.skipped and not self.games:
            raise InputError(Phrase("No game can be reviewed. {}", self.skip_reasons[0]))
        if not self.games:
            raise InputError(f"{self._path or 'The list'} holds no game. Give at least one.")

    def batches(self) -> Iterator[NDArray[Any]]:
        self._scratch.seek(0)
        while data := self._scratch.read(GAMES_AT_ONCE * _GAME.itemsize):
            yield np.frombuffer(data, _GAME)

    def skipped_by_player(self) -> tuple[SkippedGames, ...]:
        most_first = self._skipped_games.most_common()
        return tuple(SkippedGames(name, games, self._illegal_games[name]) for name, games in most_first)

    def _accepts(self, line: int, game: Any) -> bool:
        if isinstance(game, InputError):
            self._skip(game, game)
            return False
        try:
            if self._is_forfeited_early(game):
                raise InputError(f"This game was forfeited in round {len(game.prizes) + 1}, so only its result counts.")
            check_reviewable(game, self._from_round)
            check_as_stated(game, self._stated)
        except InputError as error:
            self._skip(game, error.within(f"{self._path}, line {line}: " if self._path else f"Game {line}: "))
            return False
        return True

    def _is_forfeited_early(self, game: Any) -> bool:
        """Such a game has a result, but nothing to review."""
        return isinstance(game, Record) and len(game.forfeits) == 2 and len(game.prizes) < self._from_round

    def _count_result(self, game: Record, rules: Rules) -> None:
        if game.forfeits or game.finished:
            scores = forfeit_scores(rules, list(map(bool, game.forfeits))) if game.forfeits else game.scores
            for seat, name in enumerate(game.players):
                self.margins[rules, name][lead_of(seat, scores)] += 1

    def _skip(self, game: Any, fault: InputError) -> None:
        if not (self._skip_illegal or self._is_forfeited_early(game)):
            raise InputError(fault.message, Phrase("Or pass over such games with {}.", Option("skip_illegal", True)))
        self.skipped += 1
        if self.skipped <= _REASONS_KEPT:
            self.skip_reasons.append(fault.message)
        self._skipped_games.update(dict.fromkeys(getattr(game, "players", ()), 1))
        self._illegal_games.update(set(getattr(game, "illegal_bidders", ())))

    def _keep(self, number: int, record: Record, rules_place: int) -> None:
        players = [self.names.setdefault(name, len(self.names)) for name in record.players]
        unplayed = (0,) * (MAX_CARDS - len(record.prizes))
        cards = [played + unplayed for played in (slots_in_turn(record.rules, record.prizes), *record.bids)]
        self._scratch.write(np.array((number, rules_place, players, record.scores, cards), _GAME).tobytes())


def _solve_tables(games: Mapping[Tablebase, int], from_round: int, approximate: bool, max_seconds: float) -> None:
    """Solve the tables that are worth it for so many games. Any refusal comes before the first solve."""
    ways = []
    for tablebase, count in games.items():
        hand_size = tablebase.rules.cards - from_round + 1
        try:
            ways.append(tablebase.sources.way_to_games(count, hand_size, max_seconds))
        except InputError as error:  # it takes too long, or does not fit this machine
            raise needs_table(tablebase, count, from_round, approximate, max_seconds) from error
    for way in ways:
        way.solve()


class _Grader:
    """Games under different rules are summed up apart, since their costs are not comparable."""

    def __init__(self, tablebases: list[Tablebase], names: list[str], from_round: int, write: WriteRow | None) -> None:
        self.games = 0
        self.error_bound = 0.0
        self.typical_error = 0.0
        self._tablebases = tablebases
        self._names = names
        self._from_round = from_round
        self._write = write
        self._totals: list[dict[int, PlayerTotals]] = [{} for _ in tablebases]
        self._rule_headings = rule_headings(tablebase.rules for tablebase in tablebases)
        if write:
            write([*_PER_GAME_HEADINGS, *self._rule_headings, "typical_error"])

    def grade(self, batch: NDArray[Any]) -> None:
        grades = np.zeros(len(batch), _GRADE)
        for rules_place in np.unique(batch["rules"]).tolist():
            alike = batch["rules"] == rules_place
            grades[alike] = self._grades(batch[alike], self._tablebases[rules_place])
            self._add(batch[alike], grades[alike], rules_place)
        self.games += len(batch)
        self.typical_error = max(self.typical_error, grades["typical_error"].max().item())
        if self._write:
            for game, grade in zip(batch.tolist(), grades.tolist(), strict=True):
                for row in self._rows_of(game, grade):
                    self._write(row)

    def summaries(self, margins: _Margins) -> tuple[PlayerReview, ...]:
        """By results, since few mistakes say nothing of how predictable a player is."""

        def place(player: PlayerReview) -> tuple[float, float, str]:
            return -player.payoff.mean if player.payoff else math.inf, player.mistakes.mean, player.name

        summaries = []
        for tablebase, totals in zip(self._tablebases, self._totals, strict=True):
            players = [total.summary(margins[tablebase.rules, self._names[at]]) for at, total in totals.items()]
            summaries += sorted(players, key=place)
        return tuple(summaries)

    def _grades(self, games: NDArray[Any], tablebase: Tablebase) -> NDArray[Any]:
        rounds = list(played_rounds(games["cards"], tablebase.rules, self._from_round))
        positions = [played.positions for played in rounds]
        found = tablebase.equilibria_by_round(positions, max_seconds=math.inf)  # the time for all was checked first
        grades = np.zeros(len(games), _GRADE)
        for played, equilibria in zip(rounds, found, strict=True):
            grades["costs"][played.games, :, played.number - 1] = bid_costs(played, equilibria)
            np.maximum.at(grades["typical_error"], played.games, equilibria.errors * equilibria.approximate)
            self.error_bound = max(self.error_bound, equilibria.error_bound)
        return grades

    def _add(self, games: NDArray[Any], grades: NDArray[Any], rules_place: int) -> None:
        rules = self._tablebases[rules_place].rules
        totals = self._totals[rules_place]
        graded_slots = games["cards"][:, 0, : rules.cards].astype(np.int64)
        graded_slots[:, : self._from_round - 1] = 0
        for player in np.unique(games["players"]).tolist():
            if player not in totals:
                totals[player] = PlayerTotals(self._names[player], rules)
            rows, seats = np.nonzero(games["players"] == player)
            totals[player].add(grades["costs"][rows, seats, : rules.cards], graded_slots[rows])

    def _rows_of(self, game: Any, grade: Any) -> Iterator[list[object]]:
        """For the file with a row for each player of each game."""
        number, rules_place, players, scores, cards = game
        costs, typical_error = grade
        names = [text_cell(self._names[player]) for player in players]
        rules = rule_cells(self._tablebases[rules_place].rules, self._rule_headings)
        for seat, by_round in enumerate(costs.tolist()):
            other = 1 - seat
            played = names[seat], names[other], f"{scores[seat]:g}", f"{scores[other]:g}", np.count_nonzero(cards[0])
            costly_bids = sum(cost > 0 for cost in by_round)
            worst_cost = max(by_round)
            worst_round = by_round.index(worst_cost) + 1 if worst_cost else ""
            graded = figure_cell(sum(by_round)), costly_bids, worst_round, figure_cell(worst_cost)
            yield [number, seat + 1, *played, *graded, *rules, figure_cell(typical_error or None)]
