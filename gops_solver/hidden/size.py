"""How large the tree is, counted without building it, and whether it fits."""

from collections import Counter
from functools import cache
from math import factorial
from typing import NamedTuple

import numpy as np

from gops_solver.game.rules import Rules, can_show
from gops_solver.game.scoring import OUTCOMES
from gops_solver.hidden import knowledge
from gops_solver.hidden.public import Score
from gops_solver.solver.cost import MemoryNeeds, fit_in_memory
from gops_solver.support.errors import InputError
from gops_solver.support.remedies import Phrase, RuleOption

MAX_CARDS = 9
"""Ten cards have billions of sequences under any rules."""

_MAX_SEQUENCES = 2**32 - 1  # they are numbered in 32 bits
_PROCESS_BYTES = 200e6

Tally = tuple[int, ...]
"""How many rounds had each of `OUTCOMES`."""


class TreeSize(NamedTuple):
    """For one seat, without the decided games and the forced last bid. Each copy of a repeated prize counts."""

    information_sets: int
    sequences: int
    first_bids: int
    """The sequences of the first round."""


def _own_bids_by_tally(cards: int) -> dict[Tally, int]:
    """How many orders of my own bids go with a given order of outcomes. That depends on the tally alone."""
    known = np.flatnonzero(knowledge.possible(cards))[:, None]
    deck = np.arange(1, cards + 1)
    tallies = zip(*(knowledge.came_out(known, deck, outcome).sum(axis=1).tolist() for outcome in OUTCOMES), strict=True)
    return {
        (lost, tied, won): count * factorial(lost) * factorial(tied) * factorial(won)
        for (lost, tied, won), count in Counter(tallies).items()
    }


def _too_large(rules: Rules) -> InputError:
    deck = RuleOption("prize_deck" if rules.prize_deck else "cards")
    return InputError(
        f"The game of {rules} has billions of information sets, which is too many to solve or to grade exactly.",
        Phrase("Give {} at most 8 in a fixed order, or 6 in random order, for a laptop.", deck),
    )


def _next_round(rules: Rules, paths: Counter[tuple[Score, Tally]]) -> Counter[tuple[Score, Tally]]:
    """`paths` counts the orders of prizes and outcomes that lead to each score and tally."""
    longer: Counter[tuple[Score, Tally]] = Counter()
    for (score, tally), count in paths.items():
        for showing in can_show(rules, score.prizes):
            for outcome in OUTCOMES:
                result = score.after(rules, showing, outcome)
                if result.has_choice(rules):
                    raised = tuple(rounds + (kind == outcome) for kind, rounds in zip(OUTCOMES, tally, strict=True))
                    longer[result, raised] += count
    return longer


@cache
def tree_size(rules: Rules) -> TreeSize:
    if rules.cards > MAX_CARDS:
        raise _too_large(rules)
    own_bids = _own_bids_by_tally(rules.cards)
    information_sets = 0
    sequences = 0
    paths: Counter[tuple[Score, Tally]] = Counter({(Score(rules.prizes), (0, 0, 0)): 1})
    while paths:
        for (score, tally), count in paths.items():
            sets = count * own_bids.get(tally, 0) * len(can_show(rules, score.prizes))
            information_sets += sets
            sequences += sets * len(score.prizes)
        if sequences >= _MAX_SEQUENCES:
            raise _too_large(rules)
        paths = _next_round(rules, paths)
    return TreeSize(information_sets, sequences, first_bids=len(can_show(rules, rules.prizes)) * rules.cards)


def memory_for(rules: Rules, bytes_per_sequence: float, budget: int | None = None) -> int:
    """The bytes that work on this tree takes. It is refused if they exceed the budget, or a safe share of all."""
    needs = MemoryNeeds(_PROCESS_BYTES + tree_size(rules).sequences * bytes_per_sequence, 1, useful_jobs=1)
    fit_in_memory(needs, jobs=1, budget=budget)
    return int(needs.shared_bytes)
