"""Break solves and caches at random. Each trial must end in the right values or in one clear error."""

import argparse
import random
import shutil
import sys
import tempfile
import time
import traceback
from dataclasses import dataclass
from pathlib import Path

from faults.hidden import HIDDEN_FAULTS
from faults.kinds import FAULTS
from faults.processes import Process, call, command
from real_games import as_columns, real_positions

import gops_solver as gops
from gops_solver import table_name
from gops_solver.frontend import Command

# The rules, and what the table keeps.
TABLES = (
    (gops.Rules(9), 1),
    (gops.Rules(8, "win"), 6),
    (gops.Rules(8, ties="carry"), 1),
    (gops.Rules(7, "win"), 1),
    (gops.Rules(9), 5),
)
HIDDEN_GAMES = (
    gops.Rules(5, "win", order="descending", hidden_bids=True),
    gops.Rules(4, ties="carry", hidden_bids=True),
)


@dataclass
class Game:
    """An undamaged table and its answers."""

    rules: gops.Rules
    keep: int
    table: Path
    seconds: float
    opening: list
    values: dict


def prepare(rules, keep, cache):
    gops.solve(gops.Rules(5, rules.objective), cache / "compiling")
    solution, tablebase = gops.solve(rules, cache, keep=keep), gops.Tablebase(rules, cache)
    positions = real_positions(rules, 60 if keep == 1 else 6)  # under a trimmed table, each takes a solve
    values = {position: tablebase.strategy(position).value for position in positions}
    return Game(rules, keep, cache / table_name(rules), solution.seconds + 0.1, solution.opening.mixes.tolist(), values)


def prepare_hidden(rules, cache):
    gops.solve(gops.Rules(3, hidden_bids=True), cache / "compiling")
    solution = gops.solve(rules, cache)
    return Game(rules, None, cache / table_name(rules), solution.seconds + 0.1, solution.opening.mixes.tolist(), {})


class Trial:
    def __init__(self, game, cache, seed):
        self.game, self.cache, self.table, self.rng = game, cache, cache / game.table.name, random.Random(seed)
        self.positions = self.rng.sample(list(game.values), len(game.values))

    def copy_table(self):
        shutil.copytree(self.game.table, self.table)

    def start_command(self, *arguments, before=lambda: None):
        return Process(command(*arguments, "--cache", self.cache), before)

    def start(self, *arguments, **options):
        _, _, *flags = Command("solve", self.game.rules).as_typed.split()
        return self.start_command(*arguments, *flags, **options)

    def start_solve(self, before=lambda: None, keep=None):
        keep = keep or self.game.keep
        return self.start("solve", *(["--keep", keep] if keep else []), before=before)

    def start_probes(self, count=None, before=lambda: None, pause=0, after_first_pass=None):
        def probe():
            tablebase = gops.Tablebase(self.game.rules, self.cache)
            if after_first_pass:
                tablebase.probe(*as_columns(self.positions))
                after_first_pass()
            return [time.sleep(pause) or tablebase.strategy(position).value for position in self.positions[:count]]

        return Process(call(probe), before)

    def right_or_error(self, probes):
        ending = probes.end()
        for position, value in zip(self.positions, ending.answer or (), strict=False):
            assert abs(value - self.game.values[position]) < 1e-7, f"a wrong number at {position}"
        return ending.error

    def must_be_sound(self):
        stored, sound = (
            {path.name: path.read_bytes() for path in at.iterdir()} for at in (self.table, self.game.table)
        )
        differing = sorted(name for name in stored | sound if stored.get(name) != sound.get(name))
        assert not differing, f"the table differs from an undamaged one in {differing}"

    def must_recover(self):
        ending = self.start_solve().end()
        assert ending.answer and ending.answer["opening"] == self.game.opening, ending.error
        self.must_be_sound()


def main():
    parser = argparse.ArgumentParser(prog="scripts/faults", description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="trials of each fault")
    parser.add_argument("--seed", type=int, default=0)
    options, failures = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as scratch:
        tables = [prepare(rules, keep, Path(scratch, f"sound-{keep}")) for rules, keep in TABLES[: options.rounds]]
        strategies = [prepare_hidden(rules, Path(scratch, "sound-hidden")) for rules in HIDDEN_GAMES]
        for fault in FAULTS + HIDDEN_FAULTS:
            games = strategies if fault in HIDDEN_FAULTS else tables
            passed = 0
            for at in range(options.rounds):
                with tempfile.TemporaryDirectory(dir=scratch) as cache:
                    try:
                        fault(Trial(games[at % len(games)], Path(cache), f"{options.seed} {fault.__name__} {at}"))
                        passed += 1
                    except Exception:
                        traceback.print_exc()
            failures += options.rounds - passed
            print(f"{fault.__name__.replace('_', ' ')}: {passed} of {options.rounds} ended well", flush=True)
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
