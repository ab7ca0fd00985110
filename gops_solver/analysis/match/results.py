"""What a match shows, worked out from its tally."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gops_solver.analysis.match.forfeits import Fault
from gops_solver.analysis.match.tally import LUCK_UNIT, SCORE_UNIT, Tally
from gops_solver.analysis.run_settings import RunSettings
from gops_solver.analysis.statistics import Average, average, jsonable, negated, share, sums_of
from gops_solver.game.rules import Rules, written_rules
from gops_solver.game.scoring import LOST, OUTCOMES, TIED, WON, lead_counts, lead_of, outcome_for, result_of


@dataclass(frozen=True)
class SeatResult:
    """One player's side of a match. With three players, a margin is over the better of the other two."""

    name: str
    wins: int
    losses: int
    draws: int
    win_rate: Average
    score: Average
    margin: Average
    payoff: Average
    """In the objective's unit: the margin for points, and P(win) - P(loss) to win."""
    luck_adjusted: Average | None
    """The payoff without the luck of the deal and the draws, where a table was consulted and nobody forfeited."""
    rounds_won: dict[int, int]
    """For each card, the rounds won by bidding it. A round is tied for those who share the top bid."""
    rounds_lost: dict[int, int]
    rounds_tied: dict[int, int]
    prizes_won: dict[int, int]
    """For each prize card, how often it was won whole, on its own or in a pot."""
    forfeits: int = 0
    """The games that it lost by a fault, or by being dropped."""
    first_error: Fault | None = None
    dropped: bool = False


@dataclass(frozen=True, repr=False)
class MatchResult:
    """`players` has each seat's figures, and the properties repeat the first player's."""

    rules: Rules
    games: int
    seed: int
    players: tuple[SeatResult, ...]

    @property
    def wins(self) -> int:
        return self.players[0].wins

    @property
    def losses(self) -> int:
        return self.players[0].losses

    @property
    def draws(self) -> int:
        return self.players[0].draws

    @property
    def mean_margin(self) -> float:
        return self.players[0].margin.mean

    @property
    def margin_stderr(self) -> float:
        return self.players[0].margin.stderr

    def as_dict(self) -> dict[str, Any]:
        """The result as `gops match --json` prints it."""
        players = [jsonable(player) for player in self.players]
        first = players[0]
        return {
            **{key: first[key] for key in ("wins", "losses", "draws")},
            "mean_margin": self.mean_margin,
            "margin_stderr": first["margin"]["stderr"],
            "exact": False,
            "games": self.games,
            "seed": self.seed,
            "rules": written_rules(self.rules),
            "players": players,
        }

    def __repr__(self) -> str:
        return (
            f"<{' v '.join(player.name for player in self.players)}: {self.wins} wins, {self.losses} losses, "
            f"{self.draws} draws, margin {self.mean_margin:+.2f} (stderr {self.margin_stderr:.2f}), seed {self.seed}>"
        )


def match_result(names: Sequence[str], settings: RunSettings, tally: Tally) -> MatchResult:
    seats = tuple(_seat_result(seat, name, settings.rules, tally) for seat, name in enumerate(names))
    return MatchResult(settings.rules, settings.games, settings.seed, seats)


def _seat_result(seat: int, name: str, rules: Rules, tally: Tally) -> SeatResult:
    own_scores: Counter[int] = Counter()
    margins: Counter[int] = Counter()
    results: Counter[int] = Counter()
    for scores, times in tally.scores.items():
        margin = lead_of(seat, scores)
        own_scores[scores[seat]] += times
        margins[margin] += times
        results[result_of(margin)] += times

    rounds = {outcome: dict.fromkeys(rules.deck, 0) for outcome in OUTCOMES}
    prizes_won = {prize: tally.pot_prizes[seat, prize] for prize in rules.deck}
    for (prize, bids), times in tally.rounds.items():
        outcome = outcome_for(seat, bids)
        rounds[outcome][bids[seat]] += times
        if outcome == WON:
            prizes_won[prize] += times

    mean_margin = average(sums_of(margins.items()), SCORE_UNIT)
    return SeatResult(
        name=name,
        wins=results[WON],
        losses=results[LOST],
        draws=results[TIED],
        win_rate=share(results[WON], tally.games),
        score=average(sums_of(own_scores.items()), SCORE_UNIT),
        margin=mean_margin,
        payoff=average(sums_of(results.items())) if lead_counts(rules) else mean_margin,
        luck_adjusted=_luck_adjusted(seat, tally),
        rounds_won=rounds[WON],
        rounds_lost=rounds[LOST],
        rounds_tied=rounds[TIED],
        prizes_won=prizes_won,
        forfeits=tally.conduct[seat].forfeits,
        first_error=tally.conduct[seat].first_error,
        dropped=tally.conduct[seat].dropped,
    )


def _luck_adjusted(seat: int, tally: Tally) -> Average | None:
    if tally.luck_adjusted.count < tally.games:
        return None
    first_players = average(tally.luck_adjusted, LUCK_UNIT)
    return negated(first_players) if seat else first_players
