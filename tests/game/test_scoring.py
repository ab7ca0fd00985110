from itertools import permutations, product

import numpy as np
import pytest

from gops_solver import InputError, Position, Rules
from gops_solver.frontend import decided_value
from gops_solver.game import scoring
from gops_solver.game.arrays import Positions, checked_positions
from gops_solver.game.position import after_bids, with_counted_lead

ALL_RULES = [Rules(4, *choice) for choice in product(["points", "win"], ["split", "discard", "carry"])]


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_a_duel_is_settled_as_the_referee_settles_it(rules):
    for mine, theirs, showing, pot in product(rules.deck, rules.deck, rules.deck, [0, 5]):
        gains, left = scoring.settle(rules, (mine, theirs), showing + pot)
        outcome = scoring.outcome_of(mine, theirs)
        assert scoring.settle_duel(rules, outcome, showing + pot) == (gains[0] - gains[1], left)


@pytest.mark.parametrize("rules", [*ALL_RULES, Rules(4, "win", "carry", "descending")], ids=str)
def test_arrays_follow_single_positions_through_whole_games(rules):
    chance = np.random.default_rng(1)
    between = Positions.first(rules, 3)
    for _ in rules.deck:
        shown, _ = between.turned_up(rules)
        checked_positions(shown, rules)
        singles = [shown.at(row, rules) for row in range(shown.size)]
        bids = np.array([(chance.choice(at.mine), chance.choice(at.theirs)) for at in singles])
        between = shown.after_bids(rules, *bids.T)
        counted = between.with_counted_lead(rules)
        different, places = between.distinct()
        expected = [after_bids(at, rules, *pair) for at, pair in zip(singles, bids.tolist(), strict=True)]
        assert [between.at(row, rules) for row in range(between.size)] == expected
        assert [counted.at(row, rules) for row in range(between.size)] == [
            with_counted_lead(at, rules) for at in expected
        ]
        assert [different.at(place, rules) for place in places] == expected
        assert different.size == len(set(expected))
        assert between.decided(rules).tolist() == [decided_value(at, rules) is not None for at in expected]


def test_a_lead_is_decided_exactly_when_the_best_hand_cannot_make_it_up():
    rules = Rules(6, "win", "carry")
    for lead, pot in product(range(12), [0, 3]):
        start = Position([1, 2], [5, 6], [1, 4], lead=lead, pot=pot)
        margins = set()
        for order in permutations(start.prizes):
            at = start
            for prize in order:
                at = after_bids(Position(**vars(at) | {"showing": prize}), rules, at.mine[0], at.theirs[0])
            margins.add(at.lead)
        assert decided_value(start, rules) == (1 if min(margins) > 0 else None)
    assert decided_value(Position([], [], [], lead=-1, pot=9), rules) == -1
    assert decided_value(Position([], [], [], lead=-1), Rules()) == 0


@pytest.mark.parametrize(
    "column, value",
    [("showing", 0), ("showing", -3), ("showing", 99), ("mine", 7), ("pot", 1), ("lead", -(2**63)), ("prizes", 30)],
)
def test_a_wrong_row_is_named(column, value):
    rules = Rules(4)
    positions, _ = Positions.first(rules).turned_up(rules)
    getattr(positions, column)[2] = value
    with pytest.raises(InputError, match="Position 2: "):
        checked_positions(positions, rules)
