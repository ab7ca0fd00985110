"""Where the time goes on one core: layer by layer, and step by step in one shard."""

import time
from collections import Counter
from functools import partial

import numpy as np
from numba import njit

import gops_solver as gops
from gops_solver.game.position import first_position
from gops_solver.matrix.certificate import MAX_GAP, PerBid
from gops_solver.matrix.lanes import LANES, board, line, read, write
from gops_solver.matrix.refine import solve_lanes_unrolled
from gops_solver.matrix.simplex import SINGLE_NOISE, Simplex
from gops_solver.solver.below import unpack
from gops_solver.solver.blocks import Block
from gops_solver.solver.decided import list_undecided
from gops_solver.solver.kernel import new_scratch
from gops_solver.solver.payoffs import MatchupGames, find_sources, load_payoffs
from gops_solver.solver.plan import Plan, cut_layer, plan_for, shard_purses
from gops_solver.solver.rounds import only_stakes, rounds_of
from gops_solver.solver.shard import solve_shard

Blocks = dict[tuple[int, int], Block]

STEPS = "finding the decided games", "gathering payoffs", "pivoting, refining and certifying"
FINDING, GATHERING, SOLVING = range(len(STEPS))
STEP_LAYER = 7
FEWEST_GAMES = 500_000  # a smaller layer is not reported


@njit(error_model="numpy", _nrt=False)
def _up_to(step, shapes, cells, rounds, below, scratch, sums):
    """The kernel's loop for playing to win, cut off after a step. Returns the count of undecided games."""
    payoffs = board(np.float64)
    simplex = Simplex(board(np.float32), line(np.float32), line(np.float32), SINGLE_NOISE)
    weights = PerBid(line(payoffs), line(payoffs))
    undecided = 0
    for matchup in range(len(shapes)):
        find_sources(cells[matchup], shapes[matchup], below.row_starts, scratch.sources)
        games = MatchupGames(shapes[matchup, 0], shapes[matchup, 1], scratch.sources, rounds, below)
        count = list_undecided(games, cells[matchup], scratch.sure_leads, sums, scratch.pending)
        undecided += count
        for start in range(0, count if step >= GATHERING else 0, LANES):
            load_payoffs(games, read(scratch.pending, start), payoffs)
            if step == SOLVING:
                value, _ = solve_lanes_unrolled(payoffs, games.m, games.n, simplex, weights)
                write(scratch.values, start, value)
    return undecided


def _steps(plan: Plan, blocks: Blocks) -> dict[str, float]:
    """For the middle shard of one layer, and the matchups that have seen no tie."""
    here = plan.stakes[STEP_LAYER]
    lower = plan.stakes[STEP_LAYER - 1]
    cuts = cut_layer(plan, STEP_LAYER)
    purses = shard_purses(here, cuts, len(cuts) // 2)
    rounds, needed = rounds_of(plan.rules, here, purses, lower)
    rounds = only_stakes(rounds, here.ties[here.starts[purses.start] : here.starts[purses.stop]] == 0)

    def block_of(purse: int) -> Block:
        return blocks[lower.prizes[purse], lower.pots[purse]]

    below = unpack(plan.rules, plan.matchups[STEP_LAYER - 1], lower, needed, block_of)
    matchups = plan.matchups[STEP_LAYER]
    untied = matchups.ties == 0
    work = partial(
        _up_to,
        shapes=matchups.shapes[untied],
        cells=matchups.cells[untied],
        rounds=rounds,
        below=below,
        scratch=new_scratch(rounds, 1, MAX_GAP),
        sums=np.zeros(len(rounds.owners)),
    )
    undecided = work(FINDING)  # compiles

    figures = {}
    earlier_steps = 0.0
    for step, name in enumerate(STEPS):
        began = time.process_time()
        work(step)
        seconds = time.process_time() - began
        figures[f"layer {STEP_LAYER}, {name} (ns an undecided game)"] = (seconds - earlier_steps) / undecided * 1e9
        earlier_steps = seconds
    return figures


def _layers(plan: Plan, blocks: Blocks) -> dict[str, float]:
    """Solve the game into `blocks`."""
    figures = {}
    for k in plan.rules.deck:
        cuts = cut_layer(plan, k)
        games = Counter()
        began = time.process_time()
        for index in range(len(cuts)):
            purses = shard_purses(plan.stakes[k], cuts, index)
            shard = solve_shard(plan, k, purses, lambda *purse: (blocks[purse], 0.0), lambda states: None)
            blocks.update(shard.blocks)
            games.update(shard.games)
        seconds = time.process_time() - began

        total = games.total()
        if total > FEWEST_GAMES:
            shares = ", ".join(f"{count / total:.2%} {method}" for method, count in games.items() if count)
            name = f"{plan.rules.cards} cards, {plan.rules.objective}, layer {k}"
            figures[f"{name} (ns a game; {total / 1e6:.1f} million: {shares})"] = seconds / total * 1e9
    return figures


def _plan(rules: gops.Rules) -> Plan:
    return plan_for(rules, first_position(rules))


def run() -> dict[str, float]:
    for objective in ("points", "win"):
        _layers(_plan(gops.Rules(7, objective)), {})  # compiles
    figures = _layers(_plan(gops.Rules(12)), {})
    to_win = _plan(gops.Rules(10, "win"))
    blocks: Blocks = {}
    figures |= _layers(to_win, blocks)
    return figures | _steps(to_win, blocks)
