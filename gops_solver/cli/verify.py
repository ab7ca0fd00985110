"""`gops verify`."""

from dataclasses import asdict, replace
from typing import Annotated

import typer

import gops_solver as gops
from gops_solver import DamagedTable, Rules, table_name
from gops_solver.cli.options import (
    CacheOption,
    JsonOption,
    SeedOption,
)
from gops_solver.cli.output import grid, progress_bar, show, show_json, worded
from gops_solver.frontend import Command, Phrase

_MEANINGS = {
    "checksums": "shards against their checksums",
    "values": "values solved again with HiGHS",
    "best_responses": "pairs of mixes as best responses",
    "lowest_layer": "lowest values solved on demand",
    "published": "published mixes",
    "arrays": "arrays against their checksums",
    "certificate": "information sets against a best reply",
    "reading": "reading the table",
}


def verify(
    samples: Annotated[int, typer.Option(help="Positions to solve again in each layer.")] = 30,
    max_seconds: Annotated[
        float, typer.Option(min=0, help="Estimated time on one core for a trimmed table's lowest layer.")
    ] = 300,
    rules: Rules = Rules(),
    cache: CacheOption = None,
    seed: SeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Audit a stored table without trusting the kernel that made it."""
    with progress_bar("Verifying") as progress:
        audit = gops.verify(rules, cache, samples=samples, seed=seed, max_seconds=max_seconds, progress=progress)
    if as_json:
        checks = [replace(check, problems=tuple(map(worded, check.problems))) for check in audit.checks]
        show_json(asdict(replace(audit, checks=tuple(checks))))
    else:
        _show_checks(audit, rules)
    for check in audit.checks:
        if check.problems:
            raise _failure(check, rules)


def _show_checks(audit: "gops.Audit", rules: Rules) -> None:
    table = grid("checked", " count", " worst difference", " problems")
    for check in audit.checks:
        worst = f"{check.worst_difference:.1e}" if check.worst_difference else ""
        table.add_row(_MEANINGS[check.name], f"{check.count:,}", worst, str(len(check.problems)))
    show(f"{rules}; seed {audit.seed}\n")
    show(table)
    for check in audit.checks:
        if check.sampled:
            show()
            show(check.sampled)
    show("\nThe table passed." if audit.ok else "")


def _failure(check: "gops.Check", rules: Rules) -> DamagedTable:
    problem = check.problems[0]
    if check.name in ("checksums", "reading"):  # their problems name a remedy themselves
        return DamagedTable(problem)
    return DamagedTable(
        Phrase("The table holds a wrong value. {}", problem),
        Phrase("Remove it with {}, and solve it again.", Command("cache", remove=table_name(rules))),
    )
