"""The full table: the equilibrium's mix in every position that it can meet, whatever the opponent bids."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import comb
from pathlib import Path
from typing import Any

import numpy as np

from gops_solver.formats.full_tables.mixes import MAX_POSITIONS
from gops_solver.formats.full_tables.table import Entry
from gops_solver.formats.table_formats import FULL_FORMATS
from gops_solver.game import scoring
from gops_solver.game.arrays import Floats, Positions, card_masks, prizes_at
from gops_solver.game.cards import from_mask, without
from gops_solver.game.prizes import Prizes
from gops_solver.game.rules import Rules, can_show, written_rules
from gops_solver.game.slots import prize_mask, prizes_in
from gops_solver.game.views import Views
from gops_solver.players.solved import SolvedBot
from gops_solver.support.errors import InputError
from gops_solver.support.outputs import replacing
from gops_solver.support.quantities import size_text
from gops_solver.support.remedies import Command, Phrase, RuleOption
from gops_solver.tablebase.probe import Tablebase
from gops_solver.walk.forward import Walk
from gops_solver.walk.sides import MANY_POSITIONS, MINE, AnyCard, BotSide
from gops_solver.walk.study import slices

FULL_NOTE = "It plays exactly as the equilibrium does, against any opponent."

_FewestTies = dict[tuple[Prizes, int, int], int]
"""By the prizes left, the lead and the pot: the fewest tied rounds that lead there."""


def full_facts(tablebase: Tablebase) -> dict[str, Any]:
    return {"table": "full", "rules": written_rules(tablebase.rules), "error_bound": tablebase.opening().error_bound}


def write_full_table(path: Path, tablebase: Tablebase, report: Callable[[int], None]) -> int:
    """Write the table, report the rows so far as it goes, and return their number."""
    tablebase.require()
    rules = tablebase.rules
    equilibrium = SolvedBot(tablebase)
    walk = Walk(rules, BotSide(equilibrium, rules, MINE), AnyCard(rules), to_the_end=True)
    rows = 0

    def entries() -> Iterator[Entry]:
        nonlocal rows
        for cards_left in reversed(rules.deck):
            # A file has its rows by hands, and the walk by prizes. Probing again spares holding a whole round's mixes.
            for positions in _next_positions_by_hands(walk):
                report(rows)
                yield from _entries(positions, equilibrium.mixes(Views.of_positions(positions, rules)), rules)
                rows += positions.size
            if cards_left > 1:
                for _ in walk.next_round():
                    report(rows)

    with replacing(path) as scratch:
        FULL_FORMATS[path.suffix.lower()].write(scratch, rules, entries(), full_facts(tablebase))
    return rows


def _next_positions_by_hands(walk: Walk) -> Iterator[Positions]:
    """The positions of the walk's next round, with their prizes turned up, sorted and a part at a time."""
    rules = walk.rules
    reached = walk.positions()
    sets, set_of_row = np.unique(reached.prizes, return_inverse=True)
    by_value = np.array([prize_mask(rules, prizes_in(rules, mask)) for mask in sets.tolist()])
    between_rounds, _ = reached._replace(prizes=by_value[set_of_row]).distinct()
    for part in slices(between_rounds.size, MANY_POSITIONS // rules.cards):
        yield _without_copies(between_rounds.take(part).turned_up(rules)[0], rules)


def _without_copies(positions: Positions, rules: Rules) -> Positions:
    """Of the equal prizes that are left, only the lowest slot shows."""
    slots = positions.showing
    holds_slot_below = positions.prizes & card_masks(slots) >> 1 != 0
    is_copy = holds_slot_below & (prizes_at(rules, slots - 1) == prizes_at(rules, slots))
    return positions.take(~is_copy)


def _entries(positions: Positions, mixes: Floats, rules: Rules) -> Iterator[Entry]:
    return map(
        Entry,
        map(from_mask, positions.mine.tolist()),
        map(from_mask, positions.theirs.tolist()),
        map(partial(prizes_in, rules), positions.prizes.tolist()),
        prizes_at(rules, positions.showing).tolist(),
        positions.lead.tolist(),
        positions.pot.tolist(),
        map(tuple, mixes.tolist()),
    )


def full_size(path: Path, rules: Rules) -> tuple[int, int]:
    """The most positions that a full table can have, and about how many bytes they take.

    It is counted without solving, so that one too large is refused at once.
    """
    positions = _most_positions(rules)
    if positions > MAX_POSITIONS:
        raise InputError(
            f"A full table of {rules} could pass the limit of {MAX_POSITIONS:,} positions.",
            Phrase(
                "Use {}, or a per-prize table; {} answers for any one position.",
                "a smaller deck" if rules.prize_deck else _deck_that_fits(rules),
                Phrase("{}", Command("strategy"), python="`Tablebase.strategy`"),
            ),
        )
    size = positions * FULL_FORMATS[path.suffix.lower()].row_bytes(rules.cards)
    free = shutil.disk_usage(path.parent).free
    if size > free:
        raise InputError(
            f"The table may take {size_text(size)}, and only {size_text(free)} is free in {path.parent}.",
            "Make room, or write to another disk.",
        )
    return positions, size


def _deck_that_fits(rules: Rules) -> Phrase:
    fitting = (cards for cards in rules.deck[::-1] if _most_positions(replace(rules, cards=cards)) <= MAX_POSITIONS)
    return Phrase("{} or fewer", RuleOption("cards", next(fitting)))


def _most_positions(rules: Rules) -> int:
    """An upper bound on the table's positions. Counting stops once it passes `MAX_POSITIONS`."""
    total = 0
    fewest_ties: _FewestTies = {(rules.prizes, 0, 0): 0}
    for played in range(rules.cards):
        for (prizes, _, _), ties in fewest_ties.items():
            total += _pairs_of_hands(rules.cards, played, ties) * len(set(can_show(rules, prizes)))
            if total > MAX_POSITIONS:
                return total
        fewest_ties = _after_round(fewest_ties, rules)
    return total


def _pairs_of_hands(cards: int, played: int, ties: int) -> int:
    """A tie takes the same card from both hands, so they differ in no more cards than there were other rounds."""
    left = cards - played
    other_hands = sum(comb(left, differing) * comb(played, differing) for differing in range(played - ties + 1))
    return comb(cards, left) * other_hands


def _after_round(before: _FewestTies, rules: Rules) -> _FewestTies:
    after: _FewestTies = {}
    for (prizes, lead, pot), ties_before in before.items():
        for showing in can_show(rules, prizes):
            for outcome in scoring.OUTCOMES:
                swing, carried = scoring.settle_duel(rules, outcome, showing + pot)
                key = without(prizes, showing), lead + scoring.counted_lead(rules, swing), carried
                ties = ties_before + (outcome == scoring.TIED)
                after[key] = min(after.get(key, ties), ties)
    return after
