"""A match: many games between the same two or three players, and what they show."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from gops_solver.analysis.loading import load_player
from gops_solver.analysis.match.schedule import play_pairings
from gops_solver.analysis.match.series import LUCK_UNIT, SCORE_UNIT, Tally
from gops_solver.analysis.statistics import Average, average, jsonable, negated, share, sums_of
from gops_solver.analysis.terms import Terms, agree_terms
from gops_solver.game.record import Record, record_of
from gops_solver.game.rules import Rules
from gops_solver.players.names import named_apart
from gops_solver.players.registry import PlayerSpec
from gops_solver.progress import Progress, silent
from gops_solver.tablebase.cache import CachePath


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
    """The payoff without the luck of the deal and the draws, where a solved table was consulted."""
    rounds_won: dict[int, int]
    """For each card, the rounds won by bidding it. A round is tied for those who share the top bid."""
    rounds_lost: dict[int, int]
    rounds_tied: dict[int, int]
    prizes_won: dict[int, int]
    """For each prize card, how often it was won whole, on its own or in a pot."""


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
            "rules": asdict(self.rules),
            "players": players,
        }

    def __repr__(self) -> str:
        return (
            f"<{' v '.join(player.name for player in self.players)}: {self.wins} wins, {self.losses} losses, "
            f"{self.draws} draws, margin {self.mean_margin:+.2f} (stderr {self.margin_stderr:.2f}), seed {self.seed}>"
        )


def match(
    first: PlayerSpec,
    second: PlayerSpec,
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    third: PlayerSpec | None = None,
    games: int = 1000,
    seed: int | None = None,
    jobs: int | None = None,
    luck: bool | None = None,
    on_game: Callable[[Record], object] | None = None,
    progress: Progress = silent,
) -> MatchResult:
    """Play a series of games. A player is a built-in name, a table file, `file.py:name`, a function or a class.

    `luck=True` adjusts for luck even if a table must be solved for it, and `False` never does. By default that is
    done where it costs little. `on_game` gets each game's record, in order.
    """
    terms = agree_terms(rules, games, seed, cache)
    specs = [first, second] if third is None else [first, second, third]
    players = named_apart([load_player(spec, rules, cache, seats=len(specs)) for spec in specs])
    names = [player.name for player in players]
    seats = tuple(range(len(specs)))
    report = None if on_game is None else lambda game: on_game(record_of(game, names))
    tallies = play_pairings(specs, players, [seats], terms, jobs=jobs, luck=luck, progress=progress, after_game=report)
    return match_result(names, terms, tallies[seats])


def match_result(names: Sequence[str], terms: Terms, tally: Tally) -> MatchResult:
    seats = tuple(_seat_result(seat, name, terms, tally) for seat, name in enumerate(names))
    return MatchResult(terms.rules, terms.games, terms.seed, seats)


def _seat_result(seat: int, name: str, terms: Terms, tally: Tally) -> SeatResult:
    def over_the_rest(figures: tuple[int, ...]) -> int:
        return figures[seat] - max(figures[:seat] + figures[seat + 1 :])

    def outcome(figures: tuple[int, ...]) -> int:
        return (over_the_rest(figures) > 0) - (over_the_rest(figures) < 0)

    outcomes: Counter[int] = Counter()
    for scores, times in tally.scores.items():
        outcomes[outcome(scores)] += times
    rounds = {result: dict.fromkeys(terms.rules.deck, 0) for result in (1, -1, 0)}
    prizes = {prize: tally.pot_prizes[seat, prize] for prize in terms.rules.deck}
    for (prize, bids), times in tally.rounds.items():
        rounds[result := outcome(bids)][bids[seat]] += times
        prizes[prize] += times * (result == 1)
    margin = average(sums_of((over_the_rest(scores), times) for scores, times in tally.scores.items()), SCORE_UNIT)
    adjusted = average(tally.luck_adjusted, LUCK_UNIT) if tally.luck_adjusted.count else None
    return SeatResult(
        name=name,
        wins=outcomes[1],
        losses=outcomes[-1],
        draws=outcomes[0],
        win_rate=share(outcomes[1], terms.games),
        score=average(sums_of((scores[seat], times) for scores, times in tally.scores.items()), SCORE_UNIT),
        margin=margin,
        payoff=margin if terms.rules.objective == "points" else average(sums_of(outcomes.items())),
        luck_adjusted=negated(adjusted) if adjusted and seat else adjusted,
        rounds_won=rounds[1],
        rounds_lost=rounds[-1],
        rounds_tied=rounds[0],
        prizes_won=prizes,
    )
