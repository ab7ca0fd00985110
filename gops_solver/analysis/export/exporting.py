"""The equilibrium as a probability table in a file."""

import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache as remembered
from pathlib import Path
from typing import Any, Literal, get_args

from gops_solver.analysis.export import reach
from gops_solver.analysis.export.average import exact_average, sampled_average
from gops_solver.bounds import bound_text
from gops_solver.errors import InputError, quoted
from gops_solver.files import check_not_input, check_suffix, check_writable, replacing
from gops_solver.formats.full_tables.table import MAX_POSITIONS, Entry
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.table_formats import FULL_FORMATS, PRIZE_FORMATS, PRIZE_SUFFIXES
from gops_solver.game.cards import Cards, from_mask
from gops_solver.game.chance import chosen_seed
from gops_solver.game.rules import Rules, check_rules
from gops_solver.integers import whole_number
from gops_solver.progress import Progress, silent
from gops_solver.resources import size_text
from gops_solver.tablebase.answers import Opening
from gops_solver.tablebase.cache import MEMO, CachePath, cache_folder, tables_in
from gops_solver.tablebase.manifest import MANIFEST
from gops_solver.tablebase.probe import Tablebase

Kind = Literal["opening", "average", "full"]

SAMPLED_GAMES = 50_000
MAX_SAMPLED_GAMES = 10_000_000


@dataclass(frozen=True)
class Export:
    """What was written: a row for each prize or position, and what a reader of it should know."""

    path: Path
    rows: int
    notes: tuple[str, ...]
    facts: dict[str, Any]
    """The table's kind, rules, origin and error, as a JSON export states them."""


def export(
    path: str | Path,
    table: Kind = "opening",
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Export:
    """Write a table in the format that the file's ending names. An older file is replaced only by a finished one.

    `games` and `seed` are for `average`, which is exact where that is cheap unless `games` asks for a sample.
    `jobs` is for solving a missing table.
    """
    path = Path(path)
    check_request(path, table, games)
    check_rules(rules)
    check_not_input(path, _solved_files(cache))
    seed = chosen_seed(seed)
    tablebase = Tablebase(rules, cache, jobs=jobs, progress=progress)
    if table == "full":
        return _export_full(path, tablebase, progress)
    made = (
        opening_table(tablebase.opening()) if table == "opening" else _average_table(tablebase, games, seed, progress)
    )
    with replacing(path) as scratch:
        scratch.write_bytes(table_bytes(made, path.suffix))
    return Export(path, len(made.rows), _notes_in(made, path.suffix), dict(made.facts))


def check_request(path: Path, table: Kind, games: int | None) -> None:
    """Refuse what would otherwise fail only after the work is done."""
    if table not in get_args(Kind):
        raise InputError(f"{quoted(table)} is no kind of table. Use one of: {', '.join(get_args(Kind))}.")
    check_suffix(path.suffix, FULL_FORMATS if table == "full" else PRIZE_SUFFIXES, f"The {table} table")
    check_writable(path)
    if games is not None and table != "average":
        raise InputError("Only the average table is sampled. Leave --games out, or use --table average.")
    if games is not None and not 2 <= whole_number(games, "The number of games") <= MAX_SAMPLED_GAMES:
        raise InputError(f"Cannot sample {games} games. Choose from 2 to {MAX_SAMPLED_GAMES:,}.")


def _solved_files(cache: CachePath) -> Iterator[Path]:
    """What an export reads. A manifest and the memo even have the endings of table formats."""
    folder = cache_folder(cache)
    yield folder / MEMO / "cache.db"
    for name in tables_in(folder):
        yield folder / name / MANIFEST
        yield from (folder / name).glob("*.shard")


def table_bytes(table: PrizeTable, suffix: str) -> bytes:
    """The content of a per-prize table's file, for any ending in `PRIZE_SUFFIXES`."""
    check_suffix(suffix := suffix.lower(), PRIZE_SUFFIXES, "A per-prize table")
    if (form := PRIZE_FORMATS.get(suffix)) and form.write:
        return form.write(replace(table, notes=_notes_in(table, suffix)))
    from gops_solver.analysis.export.heatmap import heat_map  # matplotlib is slow to import

    return heat_map(table, suffix)


def _notes_in(table: PrizeTable, suffix: str) -> tuple[str, ...]:
    form = PRIZE_FORMATS.get(suffix.lower())
    return (*table.notes, form.caveat(table)) if form and form.caveat else table.notes


def opening_table(opening: Opening) -> PrizeTable:
    rules = opening.rules
    notes = ["Used after the first move, this table does not play as the equilibrium does."]
    if len(opening.prizes) < rules.cards:
        notes.append(
            f"In {rules.order} order only one prize shows first; for the others a player of it bids at random."
        )
    notes.append(f"Error bound of the values behind it: {bound_text(opening.error_bound)}.")
    if opening.source == "precomputed":
        notes.append("Precomputed: it was solved in advance and ships with the package.")
    facts = {"table": "opening", "rules": asdict(rules), "source": opening.source, "error_bound": opening.error_bound}
    return PrizeTable(_rows(opening.prizes, opening.mixes), f"Goofspiel, the first move: {rules}", tuple(notes), facts)


def _average_table(tablebase: Tablebase, games: int | None, seed: int, progress: Progress) -> PrizeTable:
    rules = tablebase.rules
    tablebase.require()
    average = None if games else exact_average(tablebase)
    facts: dict[str, Any] = {"table": "average", "rules": asdict(rules), "exact": average is not None}
    origin = "Exact: every line of the equilibrium against itself, weighted by its chance."
    if average is None:
        games = int(games or SAMPLED_GAMES)
        average, errors = sampled_average(tablebase, games, seed, progress)
        facts |= {"games": games, "seed": seed, "standard_error": float(errors.max())}
        origin = (
            f"An estimate from {games:,} games of the equilibrium against itself (seed {seed}); "
            f"the largest standard error of a probability is {errors.max():.2g}."
        )
    notes = origin, "Played as a table, it does not play as the equilibrium does, whose mix depends on the position."
    return PrizeTable(_rows(rules.deck, average), f"Goofspiel, bids over whole games: {rules}", notes, facts)


def _rows(prizes: Cards, mixes: reach.Mixes) -> dict[int, tuple[float, ...]]:
    return dict(zip(prizes, map(tuple, mixes.tolist()), strict=True))


def full_size(path: Path, rules: Rules) -> tuple[int, int]:
    """The most positions that a full table can have, and about how many bytes they take. Refuses one too large."""
    positions = reach.most_positions(rules, MAX_POSITIONS)
    if positions > MAX_POSITIONS:
        smaller = (replace(rules, cards=cards) for cards in reversed(rules.deck))
        fits = next(each.cards for each in smaller if reach.most_positions(each, MAX_POSITIONS) <= MAX_POSITIONS)
        raise InputError(
            f"A full table of {rules} could pass the limit of {MAX_POSITIONS:,} positions. "
            f"Use --cards {fits} or fewer, or a per-prize table; `gops strategy` answers for any one position."
        )
    size = positions * FULL_FORMATS[path.suffix.lower()].row_bytes(rules.cards)
    if size > (free := shutil.disk_usage(path.parent).free):
        raise InputError(
            f"The table may take {size_text(size)}, and only {size_text(free)} is free in {path.parent}. "
            "Make room, or write to another disk."
        )
    return positions, size


def _export_full(path: Path, tablebase: Tablebase, progress: Progress) -> Export:
    rules, rows, cards_of = tablebase.rules, 0, remembered(from_mask)
    most, _ = full_size(path, rules)
    tablebase.require()

    def entries() -> Iterator[Entry]:
        nonlocal rows
        for positions, mixes in reach.against_anyone(tablebase):
            progress(rows, most)
            rows += positions.size
            hands = (map(cards_of, masks.tolist()) for masks in positions[:3])
            yield from map(Entry, *hands, *(column.tolist() for column in positions[3:]), map(tuple, mixes.tolist()))

    facts = {"table": "full", "rules": asdict(rules), "error_bound": tablebase.opening().error_bound}
    with replacing(path) as scratch:
        FULL_FORMATS[path.suffix.lower()].write(scratch, rules, entries(), facts)
    return Export(path, rows, ("It plays exactly as the equilibrium does, against any opponent.",), facts)
