"""Which entries of a tournament play alike.

Each plays the same few games against `random`, with the same random numbers. Two entries then meet the same positions
until one bids otherwise than the other, so no bot is asked out of turn, and two copies agree even if they draw.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gops_solver.analysis.matches.series import Series, play_series
from gops_solver.analysis.run_settings import RunSettings
from gops_solver.game.cards import Cards
from gops_solver.game.chance import draws_of
from gops_solver.game.record import Record
from gops_solver.players.player import SOLVING_GAME, Player
from gops_solver.players.registry import load_built_in

LEAST_AGREEMENT = 0.95

_GAMES = 40
_FEWEST_BIDS = 40  # to compare two entries on


@dataclass(frozen=True)
class Alike:
    """Entries that make the same bids. It is no proof of copying: a simple rule occurs to many."""

    players: tuple[str, ...]
    agreement: float
    """The share of bids in which the least alike of them agrees with the first."""


def alike_among(players: Sequence[Player], settings: RunSettings) -> tuple[Alike, ...]:
    """Only a group with a user's player in it is of interest."""
    if not any(player.is_users for player in players):
        return ()
    games = min(_GAMES, settings.games * (len(players) - 1))  # no more than each has played in the tournament
    settings = replace(settings, games=games, limits=replace(settings.limits, forfeit=True))
    bids = {player.name: _bids_of(player, settings) for player in players if player.seconds_a_game < SOLVING_GAME}
    groups: dict[str, dict[str, float]] = {}  # by its first member, each member's agreement with that one
    for name in bids:
        for first, group in groups.items():
            if (agreement := _agreement(bids[first], bids[name])) >= LEAST_AGREEMENT:
                group[name] = agreement
                break
        else:
            groups[name] = {name: 1.0}
    users = {player.name for player in players if player.is_users}
    shared = [group for group in groups.values() if len(group) > 1 and users & group.keys()]
    return tuple(Alike(tuple(group), min(group.values())) for group in shared)


def _bids_of(player: Player, settings: RunSettings) -> list[Cards]:
    """In each game, but for the last card, which is no choice. A fault here only ends that game."""
    series = Series([player, load_built_in("random", settings.rules)], draws_of(settings.seed, ["entry", "random"]))
    records: list[Record] = []
    play_series(series, settings, range(settings.games), records.append)
    return [record.bids[0][: settings.rules.cards - 1] for record in records]


def _agreement(my_games: list[Cards], their_games: list[Cards]) -> float:
    same = []
    for my_bids, their_bids in zip(my_games, their_games, strict=False):
        for mine, theirs in zip(my_bids, their_bids, strict=False):
            same.append(mine == theirs)
            if mine != theirs:
                break
    return sum(same) / len(same) if len(same) >= _FEWEST_BIDS else 0.0
