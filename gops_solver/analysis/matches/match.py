"""`match`: a series of games between the same players, and what it shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gops_solver.analysis.matches.forfeits import Fault
from gops_solver.analysis.matches.schedule import Schedule
from gops_solver.analysis.matches.tally import LUCK_UNIT, Tally
from gops_solver.analysis.run_settings import RunSettings, checked_settings
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules, written_rules
from gops_solver.game.scoring import OUTCOMES, SIXTHS, lead_counts
from gops_solver.players.registry import PlayerSpec
from gops_solver.support.progress import Progress, silent
from gops_solver.support.statistics import Average, average, jsonable, negated, share, sums_of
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
    time_limit: float | None = None,
    forfeit: bool = False,
) -> MatchResult:
    """Play a series of games. A player is a built-in name, a file, `run:COMMAND`, a function or a class.

    `luck=True` adjusts for luck even if a table must be solved for it, and `False` never does. By default that is
    done where it costs little. `on_game` gets each game's record, in order.

    `time_limit` is the seconds for each bid. With `forfeit`, a bot's fault loses that game instead of raising.
    """
    settings = checked_settings(rules, games, seed, cache, time_limit, forfeit)
    specs = [first, second] if third is None else [first, second, third]
    pairing = tuple(range(len(specs)))
    schedule = Schedule(specs, [pairing], settings, luck)
    tally = schedule.play(jobs, progress, on_game).get(pairing) or schedule.walkover(pairing)
    return match_result(schedule.names, settings, tally)


def match_result(names: Sequence[str], settings: RunSettings, tally: Tally) -> MatchResult:
    seats = tuple(_seat_result(seat, name, settings.rules, tally) for seat, name in enumerate(names))
    return MatchResult(settings.rules, settings.games, settings.seed, seats)


def _seat_result(seat: int, name: str, rules: Rules, tally: Tally) -> SeatResult:
    counted = tally.seats[seat]
    losses, draws, wins = results = counted.results.tolist()
    lost, tied, won = (dict(zip(rules.deck, by_card, strict=True)) for by_card in counted.rounds.tolist())
    margin = average(counted.margins, SIXTHS)
    return SeatResult(
        name=name,
        wins=wins,
        losses=losses,
        draws=draws,
        win_rate=share(wins, tally.games),
        score=average(counted.scores, SIXTHS),
        margin=margin,
        payoff=average(sums_of(zip(OUTCOMES, results, strict=True))) if lead_counts(rules) else margin,
        luck_adjusted=_luck_adjusted(seat, tally),
        rounds_won=won,
        rounds_lost=lost,
        rounds_tied=tied,
        prizes_won={prize: int(counted.prizes_won[np.equal(rules.prizes, prize)].sum()) for prize in rules.prizes},
        forfeits=counted.conduct.forfeits,
        first_error=counted.conduct.first_error,
        dropped=counted.conduct.dropped,
    )


def _luck_adjusted(seat: int, tally: Tally) -> Average | None:
    if tally.luck_adjusted.count < tally.games:
        return None
    first_players = average(tally.luck_adjusted, LUCK_UNIT)
    return negated(first_players) if seat else first_players
