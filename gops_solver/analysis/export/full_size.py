"""How large a full table can be. It is counted without solving, so that one too large is refused at once."""

import shutil
from dataclasses import replace
from math import comb
from pathlib import Path

from gops_solver.formats.full_tables.mixes import MAX_POSITIONS
from gops_solver.formats.table_formats import FULL_FORMATS
from gops_solver.game import scoring
from gops_solver.game.cards import Cards, without
from gops_solver.game.rules import Rules, can_show
from gops_solver.support.errors import InputError
from gops_solver.support.quantities import size_text
from gops_solver.support.remedies import Command, Phrase, RuleOption

_FewestTies = dict[tuple[Cards, int, int], int]
"""By the prizes left, the lead and the pot: the fewest tied rounds that lead there."""


def full_size(path: Path, rules: Rules) -> tuple[int, int]:
    """The most positions that a full table can have, and about how many bytes they take. Refuses one too large."""
    positions = _most_positions(rules)
    if positions > MAX_POSITIONS:
        raise InputError(
            f"A full table of {rules} could pass the limit of {MAX_POSITIONS:,} positions.",
            Phrase(
                "Use {} or fewer, or a per-prize table; {} answers for any one position.",
                RuleOption("cards", _largest_deck_that_fits(rules)),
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


def _largest_deck_that_fits(rules: Rules) -> int:
    return next(cards for cards in rules.deck[::-1] if _most_positions(replace(rules, cards=cards)) <= MAX_POSITIONS)


def _most_positions(rules: Rules) -> int:
    """An upper bound on the table's positions. Counting stops once it passes `MAX_POSITIONS`."""
    total = 0
    fewest_ties: _FewestTies = {(rules.deck, 0, 0): 0}
    for played in range(rules.cards):
        for (prizes, _, _), ties in fewest_ties.items():
            total += _pairs_of_hands(rules.cards, played, ties) * len(can_show(rules, prizes))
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
                swing, carried = scoring.settle_duel(rules, outcome, showing, pot)
                key = without(prizes, showing), lead + scoring.counted_lead(rules, swing), carried
                ties = ties_before + (outcome == scoring.TIED)
                after[key] = min(after.get(key, ties), ties)
    return after
