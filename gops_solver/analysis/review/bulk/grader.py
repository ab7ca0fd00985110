"""Grading batches of games, and adding up what each player's bids cost."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from gops_solver.analysis.review.bulk.costs import BidCosts, bid_costs
from gops_solver.analysis.review.bulk.games import NumberedGame
from gops_solver.analysis.review.bulk.per_game import WriteGame
from gops_solver.analysis.review.bulk.result import PlayerReview
from gops_solver.analysis.review.bulk.totals import PlayerTotals
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules
from gops_solver.tablebase.probe import Tablebase
from gops_solver.walk.groups import Floats


class Grader:
    """Games under different rules are summed up apart, since their costs are not comparable."""

    def __init__(self, tablebases: Mapping[Rules, Tablebase], from_round: int, write: WriteGame | None) -> None:
        self.games = 0
        self.error_bound = 0.0
        self._tablebases = tablebases
        self._from_round = from_round
        self._write = write
        self._totals: dict[Rules, dict[str, PlayerTotals]] = {rules: {} for rules in tablebases}

    def grade(self, batch: Sequence[NumberedGame]) -> None:
        by_rules = defaultdict(list)
        for game in batch:
            by_rules[game.rules].append(game)
        costs_by_number: dict[int, Floats] = {}
        for rules, games in by_rules.items():
            records = [game.record for game in games]
            costs = bid_costs(records, self._tablebases[rules], self._from_round)
            self._add(rules, records, costs)
            costs_by_number |= {game.number: costs.by_seat[:, row] for row, game in enumerate(games)}
        if self._write:
            for game in batch:
                self._write(game, costs_by_number[game.number])

    def summaries(self) -> tuple[PlayerReview, ...]:
        summaries = []
        for totals in self._totals.values():
            players = [player.summary() for player in totals.values()]
            summaries += sorted(players, key=lambda player: (player.mistakes.mean, player.name))
        return tuple(summaries)

    def _add(self, rules: Rules, records: Sequence[Record], costs: BidCosts) -> None:
        self.games += len(records)
        self.error_bound = max(self.error_bound, costs.error_bound)
        rows_of = defaultdict(list)
        for row, record in enumerate(records):
            for seat, name in enumerate(record.players):
                rows_of[name, seat].append(row)
        totals = self._totals[rules]
        for (name, seat), rows in rows_of.items():
            if name not in totals:
                totals[name] = PlayerTotals(name, rules)
            totals[name].add(costs.by_seat[seat, rows], costs.prizes[rows], costs.graded[rows])
