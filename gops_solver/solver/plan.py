"""What a solve has to do: the layers under a root, and how each is cut into shards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb

import numpy as np

from gops_solver.game.cards import MAX_CARDS, to_mask
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules, can_show
from gops_solver.matrix.lanes import Array
from gops_solver.solver.matchups import COUNTS, Matchups, matchup_layers
from gops_solver.solver.stakes import Ints, Stakes, stakes_layers

# A shard holds its own values and those that it reads, unpacked. This many take about 400 MB.
_SHARD_VALUES = 48_000_000
# A layer is cut further to keep many cores busy, while each matchup still has enough games to fill its lanes.
_PARALLEL_SHARDS = 16
_GAMES_PER_MATCHUP = 400
_GAMES_PER_SHARD = 200_000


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
    return len(can_show(plan.rules, plan.root.prizes[:k]))


def matchups_meeting(plan: Plan, k: int) -> Ints:
    """By a number of ties, the matchups of layer k that can have seen so many.

    It is counted without listing them: exact for a whole game, and on the high side for a single position.
    """
    size, counts = len(plan.root.prizes), np.zeros(MAX_CARDS + 1, np.int64)
    counts[: plan.length - k + 1] = COUNTS[k, : plan.length - k + 1].cumsum()[::-1]
    return np.ceil(counts * min(1, comb(size, k) ** 2 / counts[0])).astype(np.int64)


def states_before(plan: Plan, k: int) -> Array:
    """The states of layer k before each purse, and at the end all of them."""
    stakes = plan.stakes[k]
    return np.r_[0, matchups_meeting(plan, k)[stakes.ties].cumsum()][stakes.starts]


def values_held(plan: Plan, k: int) -> float:
    """What all shards of layer k would hold together if no two prize sets shared a child."""
    sets = [len(np.unique(plan.stakes[layer].prizes)) for layer in (k - 1, k)]
    read = states_before(plan, k - 1)[-1] / sets[0] * sets[1] * prizes_showing(plan, k)
    return float(states_before(plan, k)[-1] + read)


def cut_layer(plan: Plan, k: int) -> tuple[int, ...]:
    """The prize mask with which each shard begins. It depends on the game alone, so results do not vary with jobs."""
    stakes, before = plan.stakes[k], states_before(plan, k)
    games = before[-1] * prizes_showing(plan, k)
    spread = min(_PARALLEL_SHARDS, games / _GAMES_PER_SHARD, games / matchups_meeting(plan, k)[0] / _GAMES_PER_MATCHUP)
    count = max(2 ** round(np.log2(max(spread, 1))), int(np.ceil(values_held(plan, k) / _SHARD_VALUES)))
    if games > 10 * _GAMES_PER_SHARD:
        count += count % 2
    firsts = before[:-1].searchsorted(np.arange(count) * before[-1] / count).clip(max=len(stakes.prizes) - 1)
    return tuple(np.unique(stakes.prizes[firsts]).tolist())


def shard_purses(stakes: Stakes, cuts: Sequence[int], index: int) -> range:
    end = cuts[index + 1] if index + 1 < len(cuts) else 1 << MAX_CARDS
    return range(*stakes.prizes.searchsorted([cuts[index], end]).tolist())
