"""The game under one position, solved on demand: as a table is solved, but from another root and in memory."""

from dataclasses import dataclass

from gops_solver.game.position import Position
from gops_solver.game.rules import Rules
from gops_solver.solver.cost import fit_in_memory, layer_cost, memory_needs
from gops_solver.solver.layers import Cuts, solve_in_memory
from gops_solver.solver.plan import Plan, cut_layer, plan_for
from gops_solver.support.errors import NotSolved
from gops_solver.support.machine import job_count, usable_memory
from gops_solver.support.progress import Progress
from gops_solver.support.quantities import duration_text
from gops_solver.support.remedies import Command, Option, Phrase
from gops_solver.tablebase.answers import PayoffMatrix
from gops_solver.tablebase.approximated import is_modelled, why_unreal, with_offer
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.estimate import command_for_whole_table
from gops_solver.tablebase.lookup import SolvedValues, read_matrix

_MOST_KEPT_BYTES = 1_000_000_000
_MOST_KEPT_SHARE = 0.125  # of the machine's memory
_TIME_MARGIN = 1.1


@dataclass(frozen=True, eq=False)
class Subgame:
    """It holds the layer under its root, and as many more as fit in the memory for subgames.

    The lowest layers are the ones to go: the game reaches them last, and then a smaller root solves them cheaply.
    """

    values: SolvedValues
    size: int
    """In bytes."""

    def root_matrix(self, position: Position, rules: Rules) -> PayoffMatrix:
        """The payoff matrix of the root, with any prize that can show in it."""
        payoffs = read_matrix(self.values, rules, position)
        assert payoffs is not None, "a root's own children are always solved"
        return payoffs


_LAST_ROUND = Subgame(SolvedValues(block=lambda prizes, pot: None, root_length=0), size=0)  # it reads no block


def subgame_memory() -> int:
    """The bytes that all of a process's kept subgames may take together."""
    return min(_MOST_KEPT_BYTES, int(usable_memory() * _MOST_KEPT_SHARE))


def _layers_under_root(plan: Plan) -> range:
    """The root's own layer is never needed."""
    return range(1, len(plan.root.prizes))


def _cuts(plan: Plan) -> Cuts:
    return {k: cut_layer(plan, k) for k in _layers_under_root(plan)}


def _expected_layer_bytes(plan: Plan) -> list[float]:
    return [layer_cost(plan, k).disk_bytes for k in _layers_under_root(plan)]


def seconds_to_solve(root: Position, rules: Rules, jobs: int | None) -> float:
    plan = plan_for(rules, root)
    cores = job_count(jobs)
    return sum(layer_cost(plan, k).core_seconds / min(cores, len(cuts)) for k, cuts in _cuts(plan).items())


def ample_limit(seconds: float) -> Option:
    """A time limit to advise, under which work of so many estimated seconds is sure to be started."""
    return Option("max_seconds", round(seconds * _TIME_MARGIN + 1))


def refuse_long_solve(root: Position, rules: Rules, cache: CachePath, jobs: int | None, max_seconds: float) -> None:
    if len(root.prizes) > 1 and (seconds := seconds_to_solve(root, rules, jobs)) > max_seconds:
        ask_again = Phrase("Run {0} with {1}", Command("strategy"), ample_limit(seconds), python="Ask with {1}")
        remedy = Phrase(
            "{} to solve just this one. If a real game can reach it, a whole table ({}) covers it too.",
            ask_again,
            command_for_whole_table(rules, cache),
        )
        if why_unreal(root, rules):
            remedy = Phrase("{} to solve it.", ask_again)
        elif is_modelled(root, rules) and root.showing:
            remedy = with_offer(remedy, Phrase("{}", Option("approximate", True), python="`approximate_strategy`"))
        cause = f"No stored table holds this position, and solving it takes about {duration_text(seconds)}."
        raise NotSolved(cause, remedy)


def can_keep_whole(root: Position, rules: Rules) -> bool:
    return sum(_expected_layer_bytes(plan_for(rules, root))) <= subgame_memory()


def _most_bytes_held(plan: Plan, room: int) -> float:
    """The finished layers stay within `room`, unless one alone is larger, and the next is solved beside them."""
    layer_bytes = _expected_layer_bytes(plan)
    largest = max(layer_bytes)
    return min(sum(layer_bytes), max(room, largest) + largest)


def solve_subgame(root: Position, rules: Rules, jobs: int | None, progress: Progress) -> Subgame:
    if len(root.prizes) == 1:
        return _LAST_ROUND
    plan = plan_for(rules, root)
    cuts = _cuts(plan)
    room = subgame_memory()
    needs = memory_needs(plan, cuts, results_held=_most_bytes_held(plan, room))
    jobs = fit_in_memory(needs, job_count(jobs), budget=None)

    layers, size = solve_in_memory(plan, cuts, jobs, room, progress)
    blocks = {purse: block for layer in layers.values() for purse, block in layer.items()}
    values = SolvedValues(
        block=lambda prizes, pot: blocks.get((prizes, pot)),
        root_length=plan.length,
        numbers={k: plan.matchups[k].numbers for k in layers},
    )
    return Subgame(values, size)
