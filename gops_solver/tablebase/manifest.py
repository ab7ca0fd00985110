"""A table's name, and its manifest: the rules that it is for, how its layers are cut, and which of them it keeps."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_hexdigest

from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.rules import Rules, solved_as, written_rules
from gops_solver.support.errors import DamagedTable, GopsError, InputError
from gops_solver.support.outputs import replacing
from gops_solver.support.quantities import whole_number
from gops_solver.support.remedies import Command, Option, Phrase

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
WHOLE = 1
"""The `keep` of a table that has every layer."""

ShardId = tuple[int, int]
"""A shard's layer, and its index in that layer."""

_FORMAT = "gops-table"
_PRIZES_WORD = "prizes_"
_SHORT_WORDS: dict[str, tuple[str, object]] = {  # in a table's name
    "carry": ("ties", "carry"),
    "ascending": ("order", "ascending"),
    "descending": ("order", "descending"),
    "listed": ("order", "listed"),
    "hidden": ("hidden_bids", True),
}
_WHOLE_VERSION = 1  # a whole table is written as before there were trimmed ones, so that every release reads it
_HEAD_BYTES = 100
_MAX_BYTES = 4_000_000
_LARGEST_WHOLE_KEEP = 2  # two cards a hand read layer 1, the lowest


@dataclass(frozen=True, eq=False)
class Manifest:
    rules: Rules
    cuts: Mapping[int, Sequence[int]]
    """By layer, the prize mask with which each shard begins."""
    keep: int = WHOLE
    """The smallest hand that the table answers for. A position reads the layer below its own, so that one is kept."""

    def keeps(self, k: int) -> bool:
        return k >= self.keep - 1

    def shards(self) -> Iterator[ShardId]:
        """Every shard of the game, whether or not it is finished or kept."""
        return ((k, index) for k, cuts in self.cuts.items() for index in range(len(cuts)))

    def kept_shards(self) -> Iterator[ShardId]:
        return ((k, index) for k, index in self.shards() if self.keeps(k))


def shard_name(k: int, index: int) -> str:
    return f"{k:02}-{index:05}.shard"


def is_shard_name(name: str) -> bool:
    return re.fullmatch(r"[0-9]{2}-[0-9]{5}\.shard", name) is not None


def begins_as_manifest(path: Path) -> bool:
    """Whether the file is one of ours, of any version and sound or not."""
    with path.open("rb") as file:
        return f'"{_FORMAT}"'.encode() in file.read(_HEAD_BYTES)


def checked_keep(keep: int | None, rules: Rules) -> int:
    if keep is None:
        return WHOLE
    keep = whole_number(keep, "The hand size to keep")
    if not 1 <= keep <= rules.cards:
        raise InputError(
            f"Cannot keep the positions with {keep} or more cards a hand. "
            f"Choose from 1, which is the whole table, to {rules.cards}."
        )
    return keep if keep > _LARGEST_WHOLE_KEEP else WHOLE


def table_name(rules: Rules) -> str:
    """Such as `points-13`, `win-9-carry-descending` or `points-3-prizes_m2_1_5`, where "m" is a minus."""
    written = written_rules(solved_as(rules))
    words = [written.pop("objective"), str(written.pop("cards"))]
    words += [_rule_word(name, value) for name, value in written.items() if value != getattr(Rules, name)]
    return "-".join(words)


def _rule_word(name: str, value: Any) -> str:
    if name == "prize_deck":
        return _PRIZES_WORD + "_".join(map(str, value)).replace("-", "m")
    [word] = [word for word, rule in _SHORT_WORDS.items() if rule == (name, value)]
    return word


def _rule_of(word: str) -> tuple[str, Any]:
    if word in _SHORT_WORDS:
        return _SHORT_WORDS[word]
    return "prize_deck", list(map(int, word.removeprefix(_PRIZES_WORD).replace("m", "-").split("_")))


def rules_named(name: str) -> Rules | None:
    """The rules of the table with this name, if it is one."""
    try:
        objective, cards, *words = name.split("-")
        choices: dict[str, Any] = dict([("objective", objective), *map(_rule_of, words)])
        rules = Rules(int(cards), **choices)
    except (ValueError, TypeError):
        return None
    return rules if table_name(rules) == name else None


def solve_command(rules: Rules, keep: int = WHOLE) -> Command:
    """What to run to finish or mend a table as it was begun."""
    return Command("solve", rules) if keep == WHOLE else Command("solve", rules, keep=keep)


def damage(folder: Path, rules: Rules, part: str, cause: str, keep: int = WHOLE) -> DamagedTable:
    remedy = Phrase("Run {} to rebuild it.", solve_command(rules, keep))
    return DamagedTable(f"{part} of {folder} is damaged ({cause}).", remedy)


def _document(manifest: Manifest) -> dict[str, Any]:
    layers = [list(manifest.cuts[k]) for k in range(1, manifest.rules.cards + 1)]
    content = {"format": _FORMAT, "version": _WHOLE_VERSION, "rules": written_rules(manifest.rules), "layers": layers}
    if manifest.keep != WHOLE:
        content |= {"version": FORMAT_VERSION, "keep": manifest.keep}
    return content | {"checksum": xxh3_64_hexdigest(json.dumps(content).encode())}


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with replacing(folder / MANIFEST) as scratch:
        scratch.write_text(json.dumps(_document(manifest)) + "\n", encoding="ascii")


def _are_cuts(cuts: Any) -> bool:
    """Whether these are prize masks, at least one, in rising order."""
    are_masks = all(type(cut) is int and 0 < cut < 1 << MAX_CARDS for cut in cuts)
    return bool(cuts) and are_masks and cuts == sorted(set(cuts))


def newer_format(folder: Path, version: int, readable: int) -> GopsError:
    removal = Phrase("{0}", Command("cache", remove=folder.name), folder.name, python="`remove_table({1!r})`")
    return GopsError(
        f"{folder} is in table format {version}, and this release reads up to {readable}.",
        Phrase("Upgrade gops, use another {}, or delete it with {}.", Option("cache"), removal),
    )


def _refuse_a_newer_format(folder: Path, document: Any) -> None:
    if document["format"] != _FORMAT:
        return
    version = document["version"]
    if type(version) is int and version > FORMAT_VERSION:
        raise newer_format(folder, version, FORMAT_VERSION)


def read_manifest(folder: Path, rules: Rules) -> Manifest | None:
    """The manifest of a table for these rules, or None if the folder has none."""
    try:
        with (folder / MANIFEST).open("rb") as file:
            document = json.loads(file.read(_MAX_BYTES))
        _refuse_a_newer_format(folder, document)
        cuts = dict(enumerate(document["layers"], start=1))
        manifest = Manifest(rules, cuts, checked_keep(document.get("keep"), rules))
        # What we would write for this manifest has the rules, the version and the checksum that the file must have.
        if document == _document(manifest) and all(map(_are_cuts, manifest.cuts.values())):
            return manifest
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damage(folder, rules, "The manifest", "unreadable", _keep_by_shards(folder, rules)) from error
    raise damage(folder, rules, "The manifest", "checksum", _keep_by_shards(folder, rules))


def sound_manifest(folder: Path, rules: Rules) -> Manifest | None:
    """To a solve, a damaged manifest is as good as none."""
    try:
        return read_manifest(folder, rules)
    except DamagedTable:
        return None


def keep_in(folder: Path, rules: Rules) -> int:
    """What the table there keeps, finished or not. With no table it is `WHOLE`."""
    try:
        manifest = read_manifest(folder, rules)
    except DamagedTable:
        return _keep_by_shards(folder, rules)
    return manifest.keep if manifest else WHOLE


def _keep_by_shards(folder: Path, rules: Rules) -> int:
    """Where the manifest cannot say that a table was trimmed, its lowest layer does."""
    layers = [int(path.name[:2]) for path in folder.glob("*.shard") if is_shard_name(path.name)]
    return checked_keep(min(min(layers, default=0) + 1, rules.cards), rules)
