"""Where the time goes on one core: layer by layer, step by step, and against the processor's peak."""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
from numba import njit

import gops_solver as gops
from gops_solver.game.position import first_position
from gops_solver.matrix.lanes import LANES, any_lane, board, get, like, put
from gops_solver.matrix.refine import solve_lanes
from gops_solver.matrix.simplex import _pivot, _set_up
from gops_solver.progress import silent
from gops_solver.solver.layers import solve_in_memory
from gops_solver.solver.payoffs import load_payoffs, new_stage, set_stage
from gops_solver.solver.plan import cut_layer, plan_for, shard_purses
from gops_solver.solver.rounds import rounds_of
from gops_solver.solver.shard import _read_below, solve_shard
from gops_solver.solver.sweep import new_bench

STEPS = "gathering payoffs", "pivoting", "refining and certifying"
STEP_LAYER = 8


@njit(error_model="numpy")
def _up_to(step, shapes, all_cells, rounds, below, stage, bench):
    """Take every game through the simplex, up to a step. Returns the operations in the pivots' inner loops."""
    games, operations = np.arange(len(rounds.owners)).astype(np.uint32), 0
    for matchup in range(len(shapes)):
        m, n = shapes[matchup]
        set_stage(all_cells[matchup], m, n, below, stage)
        for start in range(0, len(games), LANES):
            batch = games[start : start + LANES]
            load_payoffs(all_cells[matchup], m, n, rounds, below, stage, batch, bench.payoffs, bench.offsets)
            if step == 1:
                column = _set_up(bench.payoffs, m, n, bench.tableau, bench.notes)[2]
                for _ in range(64):
                    column = _pivot(bench.tableau, m, n, bench.notes, column, 2e-7)
                    operations += 2 * LANES * (m * n + 3 * m * (n + 1))
                    if not any_lane(like(bench.tableau, -1) < column):
                        break
            if step == 2:
                solve_lanes(bench.payoffs, m, n, bench.tableau, bench.notes, bench.mixes)
    return operations


@njit
def _multiply_and_add(times, room):
    a, b, c, d, e, f = (
        get(room, 0, 0),
        get(room, 0, 1),
        get(room, 0, 2),
        get(room, 0, 3),
        get(room, 0, 4),
        get(room, 0, 5),
    )
    for _ in range(times):
        a, b, c, d, e, f = a * a + a, b * b + b, c * c + c, d * d + d, e * e + e, f * f + f
    put(room, 1, 0, a + b + c + d + e + f)
    return times * 12 * LANES


def _timed(work: Callable[[], int]) -> tuple[float, int]:
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def _steps(plan, read) -> dict[str, float]:
    k, cuts = STEP_LAYER, cut_layer(plan, STEP_LAYER)
    purses = shard_purses(plan.stakes[k], cuts, len(cuts) // 2)
    rounds, needed = rounds_of(plan.rules, plan.stakes[k], purses, plan.stakes[k - 1])
    below, matchups = _read_below(plan, k, needed, read, lambda states: None)[0], plan.matchups[k]
    work = matchups.cells, rounds, below, new_stage(rounds), new_bench()
    _up_to(0, matchups.shapes[:1], *work)
    runs = [_timed(partial(_up_to, step, matchups.shapes, *work)) for step in range(3)]
    seconds, games = np.diff([0, *(spent for spent, _ in runs)]), len(matchups.shapes) * len(rounds.owners)
    _multiply_and_add(1, room := board(np.float32))
    spent, operations = _timed(lambda: _multiply_and_add(10**8, room))
    return {
        **{
            f"layer {k}, all by simplex: {name} (ns a game)": part / games * 1e9
            for name, part in zip(STEPS, seconds, strict=True)
        },
        "pivoting (GFLOP/s, single precision)": runs[1][1] / seconds[1] / 1e9,
        "peak, multiply-adds in registers (GFLOP/s)": operations / spent / 1e9,
    }


def _layers(rules: gops.Rules) -> dict[str, float]:
    plan, figures, blocks = plan_for(rules, first_position(rules)), {}, {}

    def read(prizes, pot):
        return blocks[prizes, pot], 0.0

    for k in rules.deck:
        cuts, games, began = cut_layer(plan, k), Counter(), time.process_time()
        for index in range(len(cuts)):
            shard = solve_shard(plan, k, shard_purses(plan.stakes[k], cuts, index), read, lambda states: None)
            blocks |= shard.blocks
            games.update(shard.games)
        if (total := games.total()) > 500_000:
            shares = ", ".join(f"{count / total:.2%} {method}" for method, count in games.items() if count)
            label = (
                f"{rules.cards} cards, {rules.objective}, layer {k} (ns a game; {total / 1e6:.1f} million: {shares})"
            )
            figures[label] = (time.process_time() - began) / total * 1e9
    return figures | (_steps(plan, read) if rules.objective == "points" else {})


def run() -> dict[str, float]:
    for rules in gops.Rules(8), gops.Rules(8, "win"):  # compiles
        plan = plan_for(rules, first_position(rules))
        solve_in_memory(plan, {k: cut_layer(plan, k) for k in rules.deck}, 1, silent)
    return _layers(gops.Rules(12)) | _layers(gops.Rules(10, "win"))
