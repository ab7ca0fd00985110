"""Solve the 13-card games, or read them from the cache, and write their openings here and into the package."""

import argparse
import json
from pathlib import Path

import gops_solver as gops
from gops_solver.cli.output import progress_bar
from gops_solver.tablebase.manifest import table_name

RESULTS = Path(__file__).parent
SHIPPED = RESULTS.parent / "gops_solver" / "tablebase" / "openings"
GAMES = {"points": gops.Rules(), "points-carry": gops.Rules(ties="carry"), "win": gops.Rules(objective="win")}


def write_opening(name: str, rules: gops.Rules) -> None:
    with progress_bar(str(rules)) as progress:
        solution = gops.solve(rules, progress=progress)
    opening = solution.opening
    document = {
        "format": "gops-opening-matrices",
        "version": 1,
        "rules": vars(rules),
        "error_bound": solution.error_bound,
        "states": solution.states,
        "matrix_games": solution.matrix_games,
        "disk_bytes": next(table.disk_bytes for table in gops.list_tables() if table.rules == rules),
        "prizes": opening.prizes,
        "matrices": opening.matrices.tolist(),
    }
    for path in (RESULTS / f"opening-13-{name}-matrices.json", SHIPPED / f"{table_name(rules)}.json"):
        path.write_text(json.dumps(document) + "\n")
    for ending in ("csv", "png"):
        gops.export(RESULTS / f"opening-13-{name}.{ending}", "opening", rules)
    print(f"{rules}: {solution.seconds:.0f} s, error bound {solution.error_bound:.2e}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/openings", description=__doc__)
    parser.add_argument("--only", choices=GAMES, help="one game; by default all three, which takes over an hour")
    only = parser.parse_args().only
    for name in [only] if only else GAMES:
        write_opening(name, GAMES[name])
