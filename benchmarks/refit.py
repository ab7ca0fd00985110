"""Fit the constants of `gops_solver/solver/cost.py` anew, and say how far its estimates are from what is measured.

Each game is solved on one core into a temporary folder, with its reads and writes. Games are named as their tables
are, such as points-12 or win-9-carry. Nothing is changed: copy the printed constants into `cost.py`.
Times are scaled to speed 1, by this machine's own speed in the trial of `speed.py`.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import least_squares

import gops_solver as gops
from gops_solver.game.position import after_bids, decided_value, first_position, turn_up
from gops_solver.game.rules import can_show
from gops_solver.solver.blocks import Block
from gops_solver.solver.cost import FITTED, CostModel, layer_cost
from gops_solver.solver.plan import Plan, plan_for
from gops_solver.solver.speed import machine_speed
from gops_solver.support.progress import silent
from gops_solver.tablebase.building import solve_to_disk
from gops_solver.tablebase.cache import table_folder
from gops_solver.tablebase.manifest import WHOLE, read_manifest, rules_named, table_name, write_manifest
from gops_solver.tablebase.shard_file import read_contents
from gops_solver.tablebase.subgame import solve_subgame
from gops_solver.tablebase.table import Table
from gops_solver.tablebase.work import intended_table, plan_of

DEFAULT_GAMES = "points-12", "points-11-carry", "win-10", "win-11", "win-10-carry"
SINGLE_POSITION_GAMES = "points-13", "win-13", "win-13-carry"
DEFAULT_HANDS = 7, 8, 9
POSITIONS_EACH = 3

CURVE_CONSTANTS = "halfway_cards", "halfway_cards_with_pot", "falloff"
TIME_CONSTANTS = "purse_ns", "points_cell_ns", "undecided_cell_ns"
QUANTITIES = {"undecided_states": "undecided states", "disk_bytes": "disk", "core_seconds": "time"}

_VALUE_ARRAYS = [Block._fields.index("margins"), Block._fields.index("chances")]
_WARM_UP_CARDS = 6
_LARGE_LAYER_SHARE = 0.05  # of its game; the error of a smaller layer matters little
_SMALLEST_CONSTANT = 1e-6  # some are divided by


@dataclass(frozen=True)
class MeasuredLayer:
    """The figures have the names that they have in `LayerCost`."""

    plan: Plan
    k: int
    undecided_states: int
    disk_bytes: int
    core_seconds: float | None
    """None for a table that was stored already."""


Game = list[MeasuredLayer]


def _at_speed_one(seconds: float) -> float:
    return seconds * machine_speed()


def _measured_layer(table: Table, plan: Plan, k: int, core_seconds: float | None) -> MeasuredLayer:
    """Only the shards' indexes are read, so this is quick for a table of any size."""
    undecided = 0
    disk_bytes = 0
    for index in range(len(table.cuts[k])):
        path = table.path(k, index)
        with path.open("rb") as file:
            contents = read_contents(file, table.identity(k, index))
        undecided += int(contents.index["lengths"][:, _VALUE_ARRAYS].sum())
        disk_bytes += path.stat().st_size
    return MeasuredLayer(plan, k, undecided, disk_bytes, core_seconds)


def solved_game(rules: gops.Rules) -> Game:
    plan = plan_of(rules)
    layers = []
    with tempfile.TemporaryDirectory() as folder:
        table = intended_table(plan, Path(folder), WHOLE)
        write_manifest(table.folder, table.manifest)
        for k, cuts in table.cuts.items():
            began = time.process_time()
            for index in range(len(cuts)):
                solve_to_disk(table.folder, plan.rules, k, index, tick=lambda states: None)
            layers.append(_measured_layer(table, plan, k, _at_speed_one(time.process_time() - began)))
    return layers


def stored_game(rules: gops.Rules, cache: Path | None) -> Game:
    """The layers that a stored table has whole. It may be trimmed or unfinished."""
    folder = table_folder(rules, cache)
    manifest = read_manifest(folder, rules)
    if manifest is None:
        raise gops.InputError(f"There is no table at {folder}. Solve it first, or name another cache.")
    table = Table(folder, manifest)
    plan = plan_of(rules)
    whole_layers = [k for k, cuts in table.cuts.items() if all(table.has_file(k, at) for at in range(len(cuts)))]
    if not whole_layers:
        raise gops.InputError(f"The table at {folder} has no finished layer. Solve it first.")
    return [_measured_layer(table, plan, k, core_seconds=None) for k in whole_layers]


def _with_figures(games: Sequence[Game], quantity: str) -> list[Game]:
    return [game for game in games if getattr(game[0], quantity) is not None]


def _estimated_and_measured(game: Game, quantity: str, model: CostModel) -> tuple[Any, Any]:
    figure = attrgetter(quantity)
    estimated = [figure(layer_cost(layer.plan, layer.k, model)) for layer in game]
    return np.array(estimated), np.array([figure(layer) for layer in game], float)


def _errors(games: Sequence[Game], quantity: str, model: CostModel) -> Any:
    """Each layer's relative error, weighted so that in the sum of squares it counts by its share of its game."""
    errors = []
    for game in games:
        estimated, measured = _estimated_and_measured(game, quantity, model)
        seen = measured > 0
        relative_errors = estimated[seen] / measured[seen] - 1
        errors.append(relative_errors * np.sqrt(measured[seen] / measured.sum()))
    return np.concatenate(errors)


def _fit(games: Sequence[Game], quantity: str, constants: Sequence[str], model: CostModel) -> CostModel:
    """Least squares for those of these constants on which the games' estimates depend. The others stay."""
    games = _with_figures(games, quantity)
    if not games:
        return model

    def errors_with(changes: dict[str, float]) -> Any:
        return _errors(games, quantity, model._replace(**changes))

    as_they_are = errors_with({})
    free = [name for name in constants if (errors_with({name: getattr(model, name) + 1}) != as_they_are).any()]
    if not free:
        return model
    best = least_squares(
        lambda values: errors_with(dict(zip(free, values, strict=True))),
        x0=[max(getattr(model, name), _SMALLEST_CONSTANT) for name in free],
        bounds=(_SMALLEST_CONSTANT, np.inf),
        x_scale="jac",
    )
    return model._replace(**dict(zip(free, best.x.tolist(), strict=True)))


def fitted_model(games: Sequence[Game], fit_curve: bool) -> CostModel:
    """The curve comes first, since the time to win goes by the undecided states that the curve expects."""
    with_curve = _fit(games, "undecided_states", CURVE_CONSTANTS, FITTED) if fit_curve else FITTED
    return _fit(games, "core_seconds", TIME_CONSTANTS, with_curve)


def _show_model(model: CostModel) -> None:
    print("\nFITTED = CostModel(")
    for name, value in model._asdict().items():
        remark = "  # as it was: none of these games measures it" if value is getattr(FITTED, name) else ""
        print(f"    {name}={round(value, 3):.4g},{remark}")
    print(")")


def _show_layers(game: Game) -> None:
    print(f"\n{table_name(game[0].plan.rules)}\n  layer  undecided share     seconds", flush=True)
    for layer in game:
        share = layer.undecided_states / max(layer_cost(layer.plan, layer.k).states, 1)
        seconds = "" if layer.core_seconds is None else f"{layer.core_seconds:.3f}"
        print(f"  {layer.k:>5}  {share:>15.3f}  {seconds:>10}", flush=True)


def _show_errors(games: Sequence[Game], quantity: str, model: CostModel) -> None:
    print(f"\n{QUANTITIES[quantity] + ', estimated over measured':<44}before  fitted  fitted, by large layer")
    for game in _with_figures(games, quantity):
        before, measured = _estimated_and_measured(game, quantity, FITTED)
        fitted, _ = _estimated_and_measured(game, quantity, model)
        large = measured >= _LARGE_LAYER_SHARE * measured.sum()
        by_layer = fitted[large] / measured[large]
        print(
            f"  {table_name(game[0].plan.rules):<42}{before.sum() / measured.sum():>6.2f}"
            f"{fitted.sum() / measured.sum():>8.2f}  {by_layer.min():.2f} to {by_layer.max():.2f}"
        )


def _open_position(rules: gops.Rules, hand: int, rng: random.Random) -> gops.Position:
    """A position of a game of random bids that is not yet decided, with so many cards a hand and a prize showing."""
    while True:
        position = first_position(rules, rng.choice(can_show(rules, rules.deck)))
        while len(position.prizes) > hand:
            position = after_bids(position, rules, rng.choice(position.mine), rng.choice(position.theirs))
            position = turn_up(position, rng.choice(can_show(rules, position.prizes)))
        if decided_value(position, rules) is None:
            return position


def _show_single_positions(rules: gops.Rules, hand: int, model: CostModel) -> None:
    rng = random.Random(0)
    seconds = []
    before = []
    fitted = []
    for _ in range(POSITIONS_EACH):
        root = _open_position(rules, hand, rng)
        began = time.process_time()
        solve_subgame(root, rules, jobs=1, progress=silent)
        seconds.append(_at_speed_one(time.process_time() - began))
        plan = plan_for(rules, root)
        before.append(sum(layer_cost(plan, k).core_seconds for k in range(1, hand)) / seconds[-1])
        fitted.append(sum(layer_cost(plan, k, model).core_seconds for k in range(1, hand)) / seconds[-1])
    label = f"{table_name(rules)}, {hand} cards a hand, {statistics.median(seconds):.2f} s"
    medians = f"{statistics.median(before):>6.2f}{statistics.median(fitted):>8.2f}"
    print(f"  {label:<42}{medians}  {min(fitted):.2f} to {max(fitted):.2f}", flush=True)


def _named_rules(name: str) -> gops.Rules:
    rules = rules_named(name)
    if rules is None:
        raise argparse.ArgumentTypeError(f"{name!r} is not the name of a table, such as points-12 or win-9-carry")
    return rules


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/refit", description=__doc__)
    parser.add_argument(
        "games",
        nargs="*",
        type=_named_rules,
        default=[_named_rules(name) for name in DEFAULT_GAMES],
        metavar="GAME",
        help=f"the games to solve; default: {' '.join(DEFAULT_GAMES)}",
    )
    parser.add_argument(
        "--stored",
        nargs="+",
        type=_named_rules,
        default=[],
        metavar="TABLE",
        help="also fit the undecided share, and so the disk, with these stored tables: it takes large ones",
    )
    parser.add_argument("--cache", type=Path, help="the folder that holds the stored tables")
    parser.add_argument(
        "--hands",
        nargs="*",
        type=int,
        choices=range(2, gops.Rules().cards + 1),
        default=DEFAULT_HANDS,
        metavar="K",
        help=f"time single positions of 13-card games with so many cards a hand; default: {DEFAULT_HANDS}",
    )
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    try:
        games = [stored_game(rules, options.cache) for rules in options.stored]
    except gops.GopsError as error:
        parser.error(str(error))
    for game in games:
        _show_layers(game)

    for objective in ("points", "win"):  # compiles, which must not be timed
        solved_game(gops.Rules(_WARM_UP_CARDS, objective))
    print(f"This machine has speed {machine_speed():.2f}.")
    for rules in options.games:
        games.append(solved_game(rules))
        _show_layers(games[-1])

    model = fitted_model(games, fit_curve=bool(options.stored))
    _show_model(model)
    for quantity in QUANTITIES:
        _show_errors(games, quantity, model)

    if options.hands:
        print(f"\n{'single positions, estimated over measured':<44}before  fitted  fitted, by position")
    for name in SINGLE_POSITION_GAMES:
        for hand in options.hands:
            _show_single_positions(_named_rules(name), hand, model)


if __name__ == "__main__":
    main()
