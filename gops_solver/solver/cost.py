"""What a solve will take. States and games are counted; time, disk and memory come from models of measured runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gops_solver.game.arrays import Ints
from gops_solver.game.rules import has_pot
from gops_solver.game.scoring import lead_counts
from gops_solver.matrix.fallback import Floats
from gops_solver.solver.plan import Plan, matchups_meeting, prizes_showing, shard_purses, states_before, values_held
from gops_solver.solver.stakes import lead_limit
from gops_solver.support.errors import InputError
from gops_solver.support.machine import usable_memory
from gops_solver.support.quantities import size_text, whole_number
from gops_solver.support.remedies import Command, Option, Phrase


class CostModel(NamedTuple):
    """Times are nanoseconds on one core of speed 1. With k cards a hand, a game has k * k cells."""

    purse_ns: float
    """For what Python does with each purse. It counts in a small solve, such as the ending of one game."""
    points_cell_ns: float
    undecided_cell_ns: float
    """When playing to win. Finding that a game is won or lost costs little beside it."""
    halfway_cards: float
    """With k cards a hand, half of the matchups are decided at a lead of k / this of the largest open lead."""
    halfway_cards_with_pot: float
    falloff: float
    """The width of the logistic curve by which the undecided share falls, as a share of the largest open lead."""


# `scripts/refit` measures these anew. docs/performance.md says on which machine, and how well they fit.
FITTED = CostModel(
    purse_ns=39_000,
    points_cell_ns=0.68,
    undecided_cell_ns=1.17,
    halfway_cards=19,
    halfway_cards_with_pot=17,
    falloff=0.14,
)

# On disk, as the table format has them.
_MARGIN_BYTES = 8
_CHANCE_BYTES = 4
_ROW_BYTES = 6  # a row's start, and its count of losses
_INDEX_BYTES = 56  # a block's entry and padding
_HEADER_BYTES = 400  # a shard's own

# In memory.
_PROCESS_BYTES = 300_000_000  # Python, NumPy and the compiler
_MATCHUP_BYTES = 40  # its number, ties and shape, without its cells
_CELL_BYTES = 4
_UNPACKED_VALUE_BYTES = 8
_MEMORY_SHARE = 0.6  # of the machine's, when no budget is given

_SECONDS_PER_NS = 1e-9


@dataclass(frozen=True)
class LayerCost:
    states: int
    undecided_states: float
    """Those whose value is stored. For points that is all of them."""
    matrix_games: int
    disk_bytes: float
    core_seconds: float
    """At speed 1: see `speed.machine_speed`."""


def _undecided_shares(plan: Plan, k: int, model: CostModel) -> Floats:
    """For each lead of each purse, the share of matchups in which it is neither won nor lost."""
    stakes = plan.stakes[k]
    open_leads = lead_limit(plan.rules, stakes.prizes, stakes.pots)
    relative_leads = abs(stakes.leads) / np.repeat(open_leads + 1, stakes.sizes)
    halfway = k / (model.halfway_cards_with_pot if has_pot(plan.rules) else model.halfway_cards)
    shares: Floats = 1 / (1 + np.exp((relative_leads - halfway) / model.falloff))
    return shares


def _row_count(plan: Plan, k: int, matchups_per_lead: Ints) -> int:
    """A purse's block has a row for each matchup that meets any of its leads."""
    stakes = plan.stakes[k]
    starts_of_purses_with_leads = stakes.starts[:-1][stakes.sizes > 0]
    if not len(starts_of_purses_with_leads):
        return 0
    return int(np.maximum.reduceat(matchups_per_lead, starts_of_purses_with_leads).sum())


_known_costs: WeakKeyDictionary[Plan, dict[tuple[int, CostModel], LayerCost]] = WeakKeyDictionary()


def layer_cost(plan: Plan, k: int, model: CostModel = FITTED) -> LayerCost:
    """Every estimate asks for it several times, and a large game has millions of stakes."""
    known = _known_costs.setdefault(plan, {})
    if (k, model) not in known:
        known[k, model] = _layer_cost(plan, k, model)
    return known[k, model]


def _layer_cost(plan: Plan, k: int, model: CostModel) -> LayerCost:
    stakes = plan.stakes[k]
    matchups_per_lead = matchups_meeting(plan, k)[stakes.ties]
    states = int(matchups_per_lead.sum())
    if lead_counts(plan.rules):
        undecided = float(matchups_per_lead @ _undecided_shares(plan, k, model))
        block_bytes = _CHANCE_BYTES * undecided + _ROW_BYTES * _row_count(plan, k, matchups_per_lead)
        cell_ns = model.undecided_cell_ns
    else:
        undecided = float(states)
        block_bytes = _MARGIN_BYTES * undecided
        cell_ns = model.points_cell_ns
    games_per_state = prizes_showing(plan, k)
    cells_solved = undecided * games_per_state * k * k
    return LayerCost(
        states=states,
        undecided_states=undecided,
        matrix_games=states * games_per_state,
        disk_bytes=block_bytes + _INDEX_BYTES * len(stakes.prizes),
        core_seconds=(cell_ns * cells_solved + model.purse_ns * len(stakes.prizes)) * _SECONDS_PER_NS,
    )


def _states_by_shard(plan: Plan, k: int, cuts: Sequence[int]) -> list[int]:
    before = states_before(plan, k)
    purses_by_shard = (shard_purses(plan.stakes[k], cuts, index) for index in range(len(cuts)))
    return [int(before[purses.stop] - before[purses.start]) for purses in purses_by_shard]


def shard_bytes(plan: Plan, k: int, cuts: Sequence[int]) -> list[int]:
    """The size of each of a layer's shards, taken to go by its share of the states."""
    cost = layer_cost(plan, k)
    bytes_per_state = cost.disk_bytes / max(cost.states, 1)
    return [int(states * bytes_per_state) + _HEADER_BYTES for states in _states_by_shard(plan, k, cuts)]


def core_seconds_of_shards(plan: Plan, k: int, cuts: Sequence[int], indexes: Sequence[int]) -> float:
    """The time for some of a layer's shards, taken to go by their share of the states."""
    cost = layer_cost(plan, k)
    states = _states_by_shard(plan, k, cuts)
    share = sum(states[index] for index in indexes) / max(cost.states, 1)
    return cost.core_seconds * share


@dataclass(frozen=True)
class MemoryNeeds:
    shared_bytes: float
    bytes_per_job: float
    useful_jobs: int
    """No layer has more shards than this."""

    def total(self, jobs: int) -> int:
        return int(self.shared_bytes + jobs * self.bytes_per_job)


def memory_needs(plan: Plan, cuts: Mapping[int, Sequence[int]], results_held: float = 0) -> MemoryNeeds:
    """For solving the layers in `cuts`, with `results_held` bytes of finished values beside them."""
    matchup_bytes = sum(matchups_meeting(plan, k)[0] * (_MATCHUP_BYTES + _CELL_BYTES * k * k) for k in cuts)
    most_values_in_a_shard = max((values_held(plan, k) / len(cuts[k]) for k in cuts), default=0)
    return MemoryNeeds(
        shared_bytes=_PROCESS_BYTES + results_held + matchup_bytes,
        bytes_per_job=_UNPACKED_VALUE_BYTES * most_values_in_a_shard + 1,  # never 0, since a budget is divided by it
        useful_jobs=max(map(len, cuts.values()), default=1),
    )


def fit_in_memory(needs: MemoryNeeds, jobs: int, budget: int | None) -> int:
    """How many of these jobs can run at once within a budget of bytes. If not even one can, the work is refused."""
    if budget is None:
        budget = int(usable_memory() * _MEMORY_SHARE)
        origin = "a safe share of this machine's"
    else:
        budget = whole_number(budget, "The memory budget, in bytes,")
        origin = Phrase("as given by {}", Option("memory"))
    jobs_that_fit = int((budget - needs.shared_bytes) // needs.bytes_per_job)
    if jobs_that_fit < 1:
        needed = size_text(needs.total(jobs=1))
        raise InputError(
            Phrase("This needs {} of memory, and the budget is {} ({}).", needed, size_text(max(budget, 0)), origin),
            Phrase("Use fewer cards, or more memory: {} takes a budget as {}.", Command("solve"), Option("memory")),
        )
    return min(jobs, jobs_that_fit, needs.useful_jobs)
