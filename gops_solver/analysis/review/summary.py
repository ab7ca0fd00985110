"""What is kept of many reviewed games: each player's sums, and the files of figures."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gops_solver.formats.csv_output import csv_writer, figure_cell, text_cell
from gops_solver.game import scoring
from gops_solver.game.arrays import Ints, prizes_at
from gops_solver.game.rules import FIRST_FIELDS, Rules, written_rules
from gops_solver.matrix.fallback import Floats
from gops_solver.support.outputs import check_suffix, check_writable
from gops_solver.support.statistics import Average, Sums, average, jsonable, sums_of

FORMAT_VERSION = 1

_UNIT = 10**12  # a game's mistakes are added up as a whole number


@dataclass(frozen=True)
class PlayerReview:
    """One player's games under one set of rules. Costs are in the unit of `rules.objective`."""

    name: str
    rules: Rules
    games: int
    unfinished: int
    """How many of the games were broken off."""
    bids: int
    costly_bids: int
    mistakes: Average
    """What its mistakes cost in a game."""
    by_round: dict[int, float]
    """The mean cost of its bid in each round that it played."""
    by_prize: dict[int, float]
    """The mean cost of its bid on each prize."""
    wins: int
    losses: int
    draws: int
    """Results are of the games that were finished or forfeited, also too early to review."""
    payoff: Average | None
    """Its mean result, if it has any. A forfeit is a loss by all the prizes."""


@dataclass(frozen=True)
class SkippedGames:
    """The games of one player that could not be reviewed."""

    name: str
    games: int
    illegal: int
    """In how many of them its own bid was illegal."""


@dataclass(frozen=True)
class BulkReview:
    games: int
    """How many were graded."""
    players: tuple[PlayerReview, ...]
    """For each set of rules in turn, the player with the best results first."""
    from_round: int
    error_bound: float | None
    """Of each value that was read. There is none if any is approximate, which happens only on request."""
    skipped: int
    skip_reasons: tuple[str, ...]
    """Those of the first skipped games, each with its place."""
    skipped_by_player: tuple[SkippedGames, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    """For a log, the heading that was read for each role."""
    typical_error: float | None = None
    """If any round is approximate, the measured mean error of what a bid is worth, in the round where it is largest."""

    def as_dict(self) -> dict[str, Any]:
        """The summary as `gops review --all --json` prints it."""
        players = [jsonable(player) | {"rules": written_rules(player.rules)} for player in self.players]
        skipped = [asdict(player) for player in self.skipped_by_player]
        return {"version": FORMAT_VERSION, **vars(self), "players": players, "skipped_by_player": skipped}

    def write_csv(self, path: str | Path) -> None:
        """A row for each player."""
        path = Path(path)
        check_csv_path(path)
        deck = max((player.rules.deck for player in self.players), key=len)
        prizes = sorted({prize for player in self.players for prize in player.rules.prizes})
        headings = rule_headings(player.rules for player in self.players)
        with csv_writer(path) as write:
            write(
                [
                    *("player", "games", "unfinished", "bids", "costly_bids", "mistakes", "stderr", "low", "high"),
                    *(f"round_{number}" for number in deck),
                    *(f"prize_{prize}" for prize in prizes),
                    *headings,
                    "typical_error",
                    *("wins", "losses", "draws", "payoff"),
                ]
            )
            for player in self.players:
                counts = player.games, player.unfinished, player.bids, player.costly_bids
                figures = [
                    *jsonable(player.mistakes).values(),
                    *map(player.by_round.get, deck),
                    *map(player.by_prize.get, prizes),
                ]
                rules = rule_cells(player.rules, headings)
                payoff = player.payoff.mean if player.payoff else None
                write(
                    [
                        text_cell(player.name),
                        *counts,
                        *map(figure_cell, figures),
                        *rules,
                        figure_cell(self.typical_error),
                        *(player.wins, player.losses, player.draws, figure_cell(payoff)),
                    ]
                )


def rule_headings(all_rules: Iterable[Rules]) -> list[str]:
    return [*FIRST_FIELDS, *["prize_deck"] * any(rules.prize_deck for rules in all_rules)]


def rule_cells(rules: Rules, headings: Sequence[str]) -> list[object]:
    """A deck is in brackets, or a spreadsheet would add up `-2 -1`."""
    written = written_rules(rules)
    return [written.get(heading, "") for heading in headings]


def check_csv_path(path: Path) -> None:
    check_suffix(path.suffix, [".csv"], "The figures")
    check_writable(path)


class _MeanByNumber:
    """The mean cost of a bid for each round, or for each prize."""

    def __init__(self, numbers: Sequence[int]) -> None:
        self._numbers = np.unique(numbers)
        self._costs = np.zeros(len(self._numbers))
        self._bids = np.zeros(len(self._numbers), np.int64)

    def add(self, numbers: Ints, costs: Floats) -> None:
        places = self._numbers.searchsorted(numbers)
        np.add.at(self._costs, places, costs)
        np.add.at(self._bids, places, 1)

    def means(self) -> dict[int, float]:
        seen = self._bids > 0
        return dict(zip(self._numbers[seen].tolist(), (self._costs[seen] / self._bids[seen]).tolist(), strict=True))


class PlayerTotals:
    """Sums alone, so that memory does not grow with the number of games."""

    def __init__(self, name: str, rules: Rules) -> None:
        self._name = name
        self._rules = rules
        self._mistakes = Sums()
        self._unfinished = 0
        self._bids = 0
        self._costly_bids = 0
        self._by_round = _MeanByNumber(rules.deck)
        self._by_prize = _MeanByNumber(rules.prizes)

    def add(self, costs: Floats, slots: Ints) -> None:
        """Both have a row for each game and a column for each round. A slot is 0 where no bid was graded."""
        graded = slots > 0
        mistakes = np.rint(_UNIT * costs.sum(axis=1)).astype(np.int64).tolist()
        self._mistakes += Sums(len(mistakes), sum(mistakes), sum(game * game for game in mistakes))
        self._unfinished += int((~graded[:, -1]).sum())
        self._bids += int(graded.sum())
        self._costly_bids += int((costs > 0).sum())
        _, columns = np.nonzero(graded)
        self._by_round.add(columns + 1, costs[graded])
        self._by_prize.add(prizes_at(self._rules, slots[graded]), costs[graded])

    def summary(self, margins: Counter[float]) -> PlayerReview:
        """`margins` says how often it ended a game with each margin."""
        results: Counter[int] = Counter()
        for margin, times in margins.items():
            results[scoring.result_of(margin)] += times
        payoffs = [(round(scoring.payoff(self._rules, margin)), times) for margin, times in margins.items()]
        return PlayerReview(
            name=self._name,
            rules=self._rules,
            games=self._mistakes.count,
            unfinished=self._unfinished,
            bids=self._bids,
            costly_bids=self._costly_bids,
            mistakes=average(self._mistakes, _UNIT),
            by_round=self._by_round.means(),
            by_prize=self._by_prize.means(),
            wins=results[scoring.WON],
            losses=results[scoring.LOST],
            draws=results[scoring.TIED],
            payoff=average(sums_of(payoffs)) if payoffs else None,
        )
