"""What a solve has to do: the layers under a root, and how each is cut into shards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb

import numpy as np

from gops_solver.game.arrays import Ints
from gops_solver.game.cards import MAX_CARDS, to_mask
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules, can_show
from gops_solver.solver.matchups import COUNTS, Matchups, matchup_layers
from gops_solver.solver.stakes import Stakes, stakes_layers

# A shard holds its own values and those that it reads, unpacked. This many take about 400 MB.
_SHARD_VALUES = 48_000_000
# A layer is cut further to keep many cores busy, while each matchup still has enough games to fill its lanes.
_PARALLEL_SHARDS = 16
_GAMES_PER_MATCHUP = 400
_GAMES_PER_SHARD = 200_000
_GAMES_FOR_TWO_CORES = 2_000_000  # from here on, the count of shards is even


@dataclass(frozen=True, eq=False)
class Plan:
    """The whole game and a single position differ only in their root."""

    rules: Rules
    root: Position
    stakes: list[Stakes]

    @cached_property
    def matchups(self) -> list[Matchups]:
        return matchup_layers(to_mask(self.root.mine), to_mask(self.root.theirs))

    @property
    def length(self) -> int:
        """The number of different cards in the root's hands."""
        return len({*self.root.mine, *self.root.theirs})


@lru_cache(maxsize=2)
def plan_for(rules: Rules, root: Position) -> Plan:
    return Plan(rules, root, stakes_layers(rules, root))


def prizes_showing(plan: Plan, k: int) -> int:
    """The number of matrix games in each state of layer k."""
    return len(can_show(plan.rules, plan.rules.prizes[:k]))


def matchups_meeting(plan: Plan, k: int) -> Ints:
    """By a number of ties, the matchups of layer k that can have seen so many.

    It is counted without listing them: exact for a whole game, and on the high side for a single position.
    """
    most_ties = plan.length - k
    counts = np.zeros(MAX_CARDS + 1, np.int64)
    counts[: most_ties + 1] = COUNTS[k, : most_ties + 1].cumsum()[::-1]
    pairs_of_hands = comb(len(plan.root.prizes), k) ** 2
    return np.ceil(counts * min(1, pairs_of_hands / counts[0])).astype(np.int64)


def states_before(plan: Plan, k: int) -> Ints:
    """The states of layer k before each purse, and at the end all of them."""
    stakes = plan.stakes[k]
    before_each_stake: Ints = np.r_[0, matchups_meeting(plan, k)[stakes.ties].cumsum()]
    return before_each_stake[stakes.starts]


def values_held(plan: Plan, k: int) -> float:
    """What all shards of layer k would hold together if no two prize sets shared a child."""
    sets = len(np.unique(plan.stakes[k].prizes))
    sets_below = len(np.unique(plan.stakes[k - 1].prizes))
    states_per_set_below = states_before(plan, k - 1)[-1] / sets_below
    read = states_per_set_below * sets * prizes_showing(plan, k)
    return float(states_before(plan, k)[-1] + read)


def _shard_count(plan: Plan, k: int) -> int:
    games = states_before(plan, k)[-1] * prizes_showing(plan, k)
    games_per_matchup = games / matchups_meeting(plan, k)[0]
    worthwhile = min(_PARALLEL_SHARDS, games / _GAMES_PER_SHARD, games_per_matchup / _GAMES_PER_MATCHUP)
    for_speed: int = 2 ** round(np.log2(max(worthwhile, 1)))
    for_memory = int(np.ceil(values_held(plan, k) / _SHARD_VALUES))
    count = max(for_speed, for_memory)
    if games > _GAMES_FOR_TWO_CORES:
        count += count % 2
    return count


def cut_layer(plan: Plan, k: int) -> tuple[int, ...]:
    """The prize mask with which each shard begins. It depends on the game alone, so results do not vary with jobs."""
    prizes = plan.stakes[k].prizes
    before = states_before(plan, k)
    count = _shard_count(plan, k)
    even_shares = np.arange(count) * before[-1] / count
    first_purses = before[:-1].searchsorted(even_shares).clip(max=len(prizes) - 1)
    return tuple(np.unique(prizes[first_purses]).tolist())


def shard_purses(stakes: Stakes, cuts: Sequence[int], index: int) -> range:
    end = cuts[index + 1] if index + 1 < len(cuts) else 1 << MAX_CARDS
    return range(*stakes.prizes.searchsorted([cuts[index], end]).tolist())
