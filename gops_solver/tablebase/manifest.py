"""A table's name, and its manifest: the rules that it is for and how its layers are cut. It never changes."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from xxhash import xxh3_64_hexdigest

from gops_solver.errors import DamagedTable, GopsError
from gops_solver.files import replacing
from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.rules import Rules, Ties, as_options, solved_as

FORMAT_VERSION = 1
MANIFEST = "manifest.json"

_FORMAT = "gops-table"
_MAX_BYTES = 4_000_000


@dataclass(frozen=True, eq=False)
class Manifest:
    rules: Rules
    cuts: Mapping[int, Sequence[int]]
    """By layer, the prize mask with which each shard begins."""


def table_name(rules: Rules) -> str:
    """Such as `points-13` or `win-9-carry-descending`."""
    usual, rules = Rules(), solved_as(rules)
    variants = [choice for choice in (rules.ties, rules.order) if choice not in (usual.ties, usual.order)]
    return "-".join([rules.objective, str(rules.cards), *variants])


def rules_named(name: str) -> Rules | None:
    """The rules of the table with this name, if it is one."""
    objective, *words = name.split("-")
    choices: dict[str, Any] = {"ties" if word in get_args(Ties) else "order": word for word in words[1:]}
    choices["objective"] = objective
    try:
        rules = Rules(int(words[0]), **choices)
    except (ValueError, IndexError):
        return None
    return rules if table_name(rules) == name else None


def damage(folder: Path, rules: Rules, part: str, cause: str) -> DamagedTable:
    return DamagedTable(f"{part} of {folder} is damaged ({cause}). Run `gops solve{as_options(rules)}` to rebuild it.")


def _document(manifest: Manifest) -> dict[str, Any]:
    layers = [list(manifest.cuts[k]) for k in range(1, manifest.rules.cards + 1)]
    content = {"format": _FORMAT, "version": FORMAT_VERSION, "rules": vars(manifest.rules), "layers": layers}
    return content | {"checksum": xxh3_64_hexdigest(json.dumps(content).encode())}


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with replacing(folder / MANIFEST) as scratch:
        scratch.write_text(json.dumps(_document(manifest)) + "\n", encoding="ascii")


def _are_cuts(cuts: Any) -> bool:
    return bool(cuts) and all(type(cut) is int and 0 < cut < 1 << MAX_CARDS for cut in cuts) and cuts == sorted({*cuts})


def read_manifest(folder: Path, rules: Rules) -> Manifest | None:
    """The manifest of a table for these rules, or None if the folder has none."""
    try:
        with (folder / MANIFEST).open("rb") as file:
            document = json.loads(file.read(_MAX_BYTES))
        if document["format"] == _FORMAT and type(version := document["version"]) is int and version > FORMAT_VERSION:
            raise GopsError(
                f"{folder} is in table format {version}, and this release reads up to {FORMAT_VERSION}. "
                f"Upgrade gops, use another --cache, or delete it with `gops cache --remove {folder.name}`."
            )
        manifest = Manifest(rules, dict(enumerate(document["layers"], 1)))
        if document == _document(manifest) and all(map(_are_cuts, manifest.cuts.values())):
            return manifest
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damage(folder, rules, "The manifest", "unreadable") from error
    raise damage(folder, rules, "The manifest", "checksum")
