"""Solve the 13-card games unless they are stored, audit them, and write their openings here and into the package."""

import argparse
import json
import tempfile
from pathlib import Path

from real_games import real_positions

import gops_solver as gops
from gops_solver.cli.output import progress_bar
from gops_solver.quantities import bound_text
from gops_solver.tablebase.manifest import table_name

RESULTS = Path(__file__).parent
SHIPPED = RESULTS.parent / "gops_solver" / "tablebase" / "openings"
GAMES = {"points": gops.Rules(), "points-carry": gops.Rules(ties="carry"), "win": gops.Rules(objective="win")}


def audit(rules: gops.Rules) -> None:
    """`gops verify`, and then the 7- and 8-card positions of a few games, each solved again without the table."""
    report = gops.verify(rules, seed=1)
    assert report.ok, report
    for check in report.checks:
        print(f"  {check.name}: {check.count} checked, worst difference {check.worst_difference:.1e}")
    with tempfile.TemporaryDirectory() as empty:
        stored, on_demand, differences = gops.Tablebase(rules), gops.Tablebase(rules, empty), []
        for position in real_positions(rules, 10):
            if len(position.prizes) in (7, 8):
                first, second = stored.strategy(position), on_demand.strategy(position)
                differences.append(abs(first.matrix - second.matrix).max())
                assert first.source == "table" != second.source
                assert differences[-1] <= first.error_bound + second.error_bound, position
    print(f"  on demand: {len(differences)} checked, worst difference {max(differences):.1e}")


def write_opening(name: str, rules: gops.Rules) -> None:
    with progress_bar(str(rules)) as progress:
        solution = gops.solve(rules, progress=progress)
    print(f"{rules}: {solution.seconds:.0f} s, error bound {bound_text(solution.error_bound)}")
    audit(rules)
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/openings", description=__doc__)
    parser.add_argument("--only", choices=GAMES, help="one game; by default all three, which takes over an hour")
    only = parser.parse_args().only
    for name in [only] if only else GAMES:
        write_opening(name, GAMES[name])
