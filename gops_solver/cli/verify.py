"""`gops verify`."""

from dataclasses import asdict
from typing import Annotated

import typer

from gops_solver.cli.options import (
    CacheOption,
    CardsOption,
    JsonOption,
    ObjectiveOption,
    OrderOption,
    SeedOption,
    TiesOption,
)
from gops_solver.cli.output import grid, progress_bar, show, show_json
from gops_solver.errors import DamagedTable
from gops_solver.game.rules import Rules

_MEANINGS = {
    "checksums": "shards against their checksums",
    "values": "values solved again with HiGHS",
    "best_responses": "pairs of mixes as best responses",
    "lowest_layer": "lowest values solved on demand",
    "published": "published mixes",
    "reading": "reading the table",
}


def verify(
    samples: Annotated[int, typer.Option(help="Positions to solve again in each layer.")] = 30,
    max_seconds: Annotated[
        float, typer.Option(min=0, help="Estimated time on one core for a trimmed table's lowest layer.")
    ] = 300,
    cards: CardsOption = 13,
    objective: ObjectiveOption = "points",
    ties: TiesOption = "split",
    order: OrderOption = "random",
    cache: CacheOption = None,
    seed: SeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Audit a stored table without trusting the kernel that made it."""
    rules = Rules(cards, objective, ties, order)
    from gops_solver.analysis import verify as auditor
    from gops_solver.tablebase.manifest import table_name

    with progress_bar("Verifying") as progress:
        audit = auditor.verify(rules, cache, samples=samples, seed=seed, max_seconds=max_seconds, progress=progress)
    if as_json:
        show_json(asdict(audit))
    else:
        table = grid("checked", " count", " worst difference", " problems")
        for check in audit.checks:
            worst = f"{check.worst_difference:.1e}" if check.worst_difference else ""
            table.add_row(_MEANINGS[check.name], f"{check.count:,}", worst, str(len(check.problems)))
        show(f"{rules}; seed {audit.seed}\n")
        show(table)
        for check in audit.checks:
            if check.sampled:
                show(f"\n{check.sampled}")
        show("\nThe table passed." if audit.ok else "")
    for check in audit.checks:
        if check.problems and check.name in ("checksums", "reading"):
            raise DamagedTable(check.problems[0])
        if check.problems:
            remedy = f"Remove it with `gops cache --remove {table_name(rules)}`, and solve it again."
            raise DamagedTable(f"The table holds a wrong value. {check.problems[0]} {remedy}")
