"""A few figures that show whether a change altered a solve.

The counts and the mean are the same on every processor. The digest covers every stored bit, so it also changes with
the processor and with the order of the arithmetic: compare it only between versions on one machine.
"""

import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64

import gops_solver as gops
from benchmarks.versions import Version
from gops_solver.game.position import first_position
from gops_solver.solver.blocks import UNIT
from gops_solver.solver.plan import plan_for
from gops_solver.tablebase.manifest import read_manifest, table_name
from gops_solver.tablebase.table import Table

GAMES = (
    gops.Rules(8),
    gops.Rules(7, ties="carry"),
    gops.Rules(8, "win"),
    gops.Rules(7, "win", "carry"),
    gops.Rules(9, "win", order="descending"),
)


class Signature(NamedTuple):
    matrix_games: int
    stored_values: int
    mean_size: float
    """Of the stored values, without their signs."""
    digest: str

    def __str__(self) -> str:
        return (
            f"{self.matrix_games:,} games, {self.stored_values:,} values of mean size {self.mean_size:.8f}, "
            f"digest {self.digest}"
        )


def signature(rules: gops.Rules, cache: Path) -> Signature:
    """Of the whole table that `cache` holds."""
    folder = cache / table_name(rules)
    table = Table(folder, read_manifest(folder, rules))
    games = Counter()
    for shard in table.manifest.shards():
        games.update(table.check(*shard).header["games"])

    digest = xxh3_64()
    values = []
    for stakes in plan_for(rules, first_position(rules)).stakes[1:]:
        for purse in zip(stakes.prizes.tolist(), stakes.pots.tolist(), strict=True):
            block, _ = table.block(*purse)
            values += [block.margins.copy(), block.chances / UNIT]
            for array in block:
                digest.update(array.tobytes())
    sizes = abs(np.concatenate(values))
    return Signature(games.total(), len(sizes), float(sizes.mean()), digest.hexdigest())


def run(versions: list[Version]) -> dict[str, str]:
    figures = {}
    for rules in GAMES:
        for version in versions:
            with tempfile.TemporaryDirectory() as cache:
                version.solve(rules, cache)
                figures[f"{table_name(rules)}, {version.name}"] = str(signature(rules, Path(cache)))
    return figures
