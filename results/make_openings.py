"""Solve the large games unless they are stored, audit them, and write their openings here and into the package."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import NamedTuple

from real_games import real_positions

import gops_solver as gops
from gops_solver.cli.output import progress_bar
from gops_solver.game.rules import solved_as, written_rules
from gops_solver.support.quantities import bound_text
from gops_solver.tablebase.manifest import table_name

RESULTS = Path(__file__).parent
SHIPPED = RESULTS.parent / "gops_solver" / "tablebase" / "openings"


class Run(NamedTuple):
    rules: gops.Rules
    keep: int | None
    solved_again: dict[int, int]
    """By hand size, how many positions are solved again without the table."""


RUNS = {
    "points": Run(gops.Rules(), None, {7: 10, 8: 10}),
    "points-carry": Run(gops.Rules(ties="carry"), None, {7: 10, 8: 10}),
    "win": Run(gops.Rules(objective="win"), None, {7: 10, 8: 10}),
    "win-carry": Run(gops.Rules(objective="win", ties="carry"), 9, {9: 4, 10: 2}),
    "geier-points": Run(gops.Rules.named("geier", objective="points", ties="discard"), None, {7: 10, 8: 10}),
}


def compare_on_demand(rules: gops.Rules, position: gops.Position) -> float:
    """How far a position's stored matrix is from the one that an empty cache gives."""
    stored = gops.Tablebase(rules).strategy(position)
    with tempfile.TemporaryDirectory() as empty:
        tablebase = gops.Tablebase(rules, empty)
        solved = tablebase.strategy(position)
        tablebase.close()
    difference = abs(stored.matrix - solved.matrix).max()
    assert (stored.source, solved.source) == ("table", "solved"), position
    assert difference <= stored.error_bound + solved.error_bound, position
    return difference


def audit(run: Run) -> None:
    report = gops.verify(run.rules, seed=1)
    assert report.ok, report
    for check in report.checks:
        print(f"  {check.name}: {check.count} checked, worst difference {check.worst_difference:.1e}", flush=True)
    for size, games in run.solved_again.items():
        positions = [position for position in real_positions(run.rules, games) if len(position.prizes) == size]
        worst = max(compare_on_demand(run.rules, position) for position in positions)
        print(f"  {size} cards on demand: {len(positions)} checked, worst difference {worst:.1e}", flush=True)


def write_opening(name: str, rules: gops.Rules, solution: gops.Solution) -> None:
    document = {
        "format": "gops-opening-matrices",
        "version": 1,
        "rules": written_rules(rules),
        "error_bound": solution.error_bound,
        "states": solution.states,
        "matrix_games": solution.matrix_games,
        "disk_bytes": next(table.disk_bytes for table in gops.list_tables() if table.rules == solved_as(rules)),
        "prizes": solution.opening.prizes,
        "matrices": solution.opening.matrices.tolist(),
    }
    for path in (RESULTS / f"opening-{rules.cards}-{name}-matrices.json", SHIPPED / f"{table_name(rules)}.json"):
        path.write_text(json.dumps(document) + "\n")
    for ending in ("csv", "png"):
        gops.export(RESULTS / f"opening-{rules.cards}-{name}.{ending}", "opening", rules)


def keep_without_trimming(run: Run) -> int | None:
    """A stored table that holds more than the run needs took hours, and stays as it is."""
    stored = [table.keep for table in gops.list_tables() if table.rules == run.rules and table.state == "finished"]
    return min([run.keep, *stored]) if run.keep else None


def remake(name: str) -> None:
    run = RUNS[name]
    with progress_bar(str(run.rules)) as progress:
        solution = gops.solve(run.rules, keep=keep_without_trimming(run), progress=progress)
    print(f"{run.rules}: {solution.seconds:.0f} s, error bound {bound_text(solution.error_bound)}", flush=True)
    audit(run)
    write_opening(name, run.rules, solution)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/openings", description=__doc__)
    parser.add_argument("--only", choices=RUNS, help="one game; by default all, which takes hours")
    only = parser.parse_args().only
    for name in [only] if only else RUNS:
        remake(name)
