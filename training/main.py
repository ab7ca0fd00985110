"""Sample a solved 13-card table, train its value model, measure it, and write it into the package.

The table must be in the cache, whole or with `--keep 9` or less.
"""

import argparse
import sys
from dataclasses import replace

import numpy as np

from gops_solver.approximate.model import Dense, Network, ValueModel, read_model, shipped_path, write_model
from gops_solver.game.rules import Rules
from gops_solver.tablebase.approximated import APPROXIMATED, HAND_SIZES
from gops_solver.tablebase.cache import cache_folder
from gops_solver.tablebase.manifest import solve_command, table_name
from gops_solver.tablebase.probe import Tablebase
from gops_solver.tablebase.table import StoredTables
from training.measuring import Measured, measure, typical_errors
from training.recipes import RECIPES, TRAINING_GAMES
from training.sampling import sample

_TRAINING_SEED = 1
_MEASURING_SEED = 2
_GAMES = {table_name(rules): rules for rules in APPROXIMATED}


def _stored_table(rules: Rules) -> Tablebase:
    for table in StoredTables(cache_folder(), rules).find():
        if table.rules == rules and table.finished and table.keep <= min(HAND_SIZES):
            return Tablebase(rules)
    sys.exit(f"This needs the table. Run scripts/{solve_command(rules, min(HAND_SIZES)).as_typed} first.")


def _as_shipped(network: Network) -> Network:
    """What is measured must have the rounded weights of the file."""
    return [Dense(dense.weights.astype(np.float16).astype(float), dense.biases.astype(float)) for dense in network]


def _trained(rules: Rules, table: Tablebase) -> ValueModel:
    from training.fitting import fit  # measuring needs no JAX

    chance = np.random.default_rng(_TRAINING_SEED)
    samples = sample(table, rules, TRAINING_GAMES[rules.objective], chance)
    networks = {}
    for size, recipe in RECIPES[rules.objective].items():
        print(f"Training for {size} cards a hand on {samples[size].states.size:,} states.", flush=True)
        networks[size] = _as_shipped(fit(samples[size], rules, recipe, chance))
    return ValueModel(rules, networks, typical_errors={})


def _report(measured: dict[str, Measured]) -> None:
    print(f"{'play':<14}{'positions':>10}{'loss in a game':>22}{'99% of moves':>14}{'worst move':>12}  by hand size")
    for style, found in measured.items():
        in_a_game = f"{found.loss_in_a_game:.5f} ± {found.half_interval:.5f}"
        tail = f"{np.percentile(found.losses, 99):>14.4f}{found.losses.max():>12.4f}"
        by_size = ", ".join(f"{size}: {errors.losses.mean():.5f}" for size, errors in found.rounds.items())
        print(f"{style:<14}{len(found.losses):>10,}{in_a_game:>22}{tail}  {by_size}")
    print("typical errors:", ", ".join(f"{size}: {error:.5f}" for size, error in typical_errors(measured).items()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/approximation", description=__doc__)
    parser.add_argument("game", choices=_GAMES)
    parser.add_argument("--measure-only", action="store_true", help="measure the shipped model, and change nothing")
    parser.add_argument("--games", type=int, default=4000, help="for each style of play that is measured")
    options = parser.parse_args()
    rules = _GAMES[options.game]
    table = _stored_table(rules)

    model = read_model(shipped_path(rules), rules) if options.measure_only else _trained(rules, table)
    measured = measure(model, table, options.games, np.random.default_rng(_MEASURING_SEED))
    _report(measured)
    if not options.measure_only:
        write_model(shipped_path(rules), replace(model, typical_errors=typical_errors(measured)))


if __name__ == "__main__":
    main()
