"""`export`: the equilibrium as a probability table in a file, a player's bids, or a table in another format."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gops_solver.analysis.export import hidden
from gops_solver.analysis.export.average import PLAYER_GAMES, average_table, player_table
from gops_solver.analysis.export.full import FULL_NOTE, full_facts, full_size, write_full_table
from gops_solver.analysis.export.writing import Export, opening_table, solved_files, write_prize_table
from gops_solver.analysis.loading import load_player
from gops_solver.analysis.run_settings import checked_settings
from gops_solver.formats.full_tables.table import Entry, FullTable, HiddenTable
from gops_solver.formats.table_formats import FULL_FORMATS, PRIZE_SUFFIXES
from gops_solver.game.chance import chosen_seed
from gops_solver.game.rules import Rules, check_rules, written_rules
from gops_solver.hidden.strategy import HiddenStrategy
from gops_solver.players.registry import (
    BUILT_IN_TABLES,
    PlayerSpec,
    named_table,
    names_a_bot,
    names_a_table,
    player_files,
)
from gops_solver.players.solved import solved_strategy
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.outputs import check_not_input, check_suffix, check_writable, replacing
from gops_solver.support.progress import Progress, silent
from gops_solver.support.quantities import size_text, whole_number
from gops_solver.support.remedies import Option, Phrase
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.probe import Tablebase

KINDS = "opening", "average", "full"

MAX_SAMPLED_GAMES = 10_000_000

_ROWS_PER_REPORT = 10_000


def export(
    path: str | Path,
    table: PlayerSpec = "opening",
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Export:
    """Write a table in the format that the file's ending names. An older file is replaced only by a finished one.

    `table` is one of the equilibrium's `KINDS`, a table to convert (a file, or the name of a built-in one), or any
    other player, whose bids are sampled. `games` and `seed` are for that and for `average`, which is exact where that
    is cheap unless `games` asks for a sample.
    `jobs` is for solving a missing table.
    """
    path = Path(path)
    check_request(path, table, rules, games)
    check_not_input(path, solved_files(cache))
    if names_a_bot(table):
        settings = checked_settings(rules, games or PLAYER_GAMES, seed, cache)
        player = load_player(table, rules, cache)
        player.prepare(jobs, progress)
        return write_prize_table(path, player_table(player, settings, progress))
    if table not in KINDS:
        return _convert(str(table), path, rules, progress)
    seed = chosen_seed(seed)
    if rules.hidden_bids:
        return _export_hidden(path, str(table), solved_strategy(rules, cache, jobs, progress), rules, progress)
    tablebase = Tablebase(rules, cache, jobs=jobs, progress=progress)
    if table == "full":
        most_rows, size = full_size(path, rules)
        logging.getLogger(__name__).info(
            f"The table has at most {most_rows:,} positions, which would take about {size_text(size)}."
        )
        rows = write_full_table(path, tablebase, lambda rows_done: progress(rows_done, most_rows))
        return Export(path, rows, (FULL_NOTE,), full_facts(tablebase))
    if table == "opening":
        prize_table = opening_table(tablebase.opening())
    else:
        prize_table = average_table(tablebase, games, seed, progress)
    return write_prize_table(path, prize_table)


def _export_hidden(path: Path, table: str, strategy: HiddenStrategy, rules: Rules, progress: Progress) -> Export:
    if table == "opening":
        return write_prize_table(path, hidden.opening_table(strategy, rules))
    rows = hidden.write_full_table(path, strategy, rules, progress)
    return Export(path, rows, (FULL_NOTE, hidden.certificate_note(strategy)), hidden.facts(table, strategy, rules))


def check_request(path: Path, table: PlayerSpec, rules: Rules, games: int | None) -> None:
    """Refuse what would otherwise fail only after the work is done."""
    check_rules(rules)
    if rules.hidden_bids:  # first, since it allows less
        hidden.check_request(path, str(table), rules)
    if table in KINDS:
        check_suffix(path.suffix, FULL_FORMATS if table == "full" else PRIZE_SUFFIXES, f"The {table} table")
    elif names_a_bot(table):
        check_suffix(path.suffix, PRIZE_SUFFIXES, "A player's table")
        check_not_input(path, player_files([str(table)]))
    elif not names_a_table(table):
        known = ", ".join([*KINDS, *BUILT_IN_TABLES])
        raise InputError(f"{quoted(table)} is no kind of table. Name a player, a file, or one of: {known}.")
    check_writable(path)
    if games is not None and table != "average" and not names_a_bot(table):
        remedy = Phrase("Leave {} out, or use {}.", Option("games"), Option("table", "average"))
        raise InputError("Only the average table and a player's are sampled.", remedy)
    if games is not None and not 2 <= whole_number(games, "The number of games") <= MAX_SAMPLED_GAMES:
        raise InputError(f"Cannot sample {games} games. Choose from 2 to {MAX_SAMPLED_GAMES:,}.")


def _convert(source: str | Path, path: Path, rules: Rules, progress: Progress) -> Export:
    """`source` is read as it would be played under these rules."""
    check_not_input(path, [source])
    table = named_table(source, rules)
    if isinstance(table, HiddenTable):
        raise InputError("A full table for hidden bids has no format but CSV. Play the file as it is.")
    if isinstance(table, FullTable):
        return _convert_full(table, path, progress)
    check_suffix(path.suffix, PRIZE_SUFFIXES, "A per-prize table")
    # The formats show chances. Nothing says which rules the table was made for, but for its deck.
    converted = replace(
        table.as_chances(),
        title=f"Goofspiel, a per-prize table: {rules.cards} cards",
        notes=("Converted from another table, with each row scaled to sum to 1.",),
        facts={"table": "converted", "cards": rules.cards},
    )
    return write_prize_table(path, converted)


def _convert_full(table: FullTable, path: Path, progress: Progress) -> Export:
    check_suffix(path.suffix, FULL_FORMATS, "A full table")
    facts = {"table": "converted", "rules": written_rules(table.rules)}
    rows = table.row_count()

    def entries() -> Iterator[Entry]:
        for done, entry in enumerate(table.entries()):
            if done % _ROWS_PER_REPORT == 0:
                progress(done, rows)
            yield entry

    with replacing(path) as scratch:
        FULL_FORMATS[path.suffix.lower()].write(scratch, table.rules, entries(), facts)
    return Export(path, rows, ("Converted from another full table.",), facts)
