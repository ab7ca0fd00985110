from collections import Counter
from itertools import product

import numpy as np
import pytest
from real_games import swap_seats

from gops_solver import Rules, can_show
from gops_solver.frontend import Bot, decided_value
from gops_solver.game.arrays import held
from gops_solver.game.position import after_bids, first_position, turn_up
from gops_solver.players.reads import Reads
from gops_solver.walk import sides
from gops_solver.walk.forward import Walk
from gops_solver.walk.sides import MINE, THEIRS, AnyCard, BotSide


def weight(card, showing, lead, pot):
    return (card + showing + lead + 2 * pot) % 3 + (card % 2) / 4 + (card == showing) * 2


def plain_mix(position):
    weights = {card: weight(card, position.showing, position.lead, position.pot) for card in position.mine}
    weights[position.mine[0]] += 1
    return {card: figure / sum(weights.values()) for card, figure in weights.items() if figure}


def array_policy(rules):
    def mixes(positions):
        columns = (column[:, None] for column in (positions.showing, positions.lead, positions.pot))
        in_hand = held(positions.mine, rules)
        weights = weight(np.array(rules.deck), *columns) * in_hand
        weights[np.arange(positions.size), in_hand.argmax(axis=1)] += 1
        return weights / weights.sum(axis=1, keepdims=True)

    return mixes


class ByPositions(Bot):
    def __init__(self, policy, reads):
        self.policy = policy
        self.reads = reads

    def mixes(self, views):
        return self.policy(views.positions)


def plain_round(chances, rules):
    following = Counter()
    for between, chance in chances.items():
        showable = can_show(rules, between.prizes)
        for prize in showable:
            position = turn_up(between, prize)
            for (bid, p), (reply, q) in product(plain_mix(position).items(), plain_mix(swap_seats(position)).items()):
                following[after_bids(position, rules, bid, reply)] += chance / len(showable) * p * q
    return following


@pytest.mark.parametrize("to_the_end", [False, True])
@pytest.mark.parametrize("variant", [("points", "split"), ("win", "carry"), ("win", "discard", "descending")])
def test_every_position_has_the_chance_that_single_positions_give(monkeypatch, variant, to_the_end):
    monkeypatch.setattr(sides, "GAMES_IN_STEP", 30)
    monkeypatch.setattr(sides, "MANY_POSITIONS", 7)
    rules = Rules(4, *variant)
    both = (BotSide(ByPositions(array_policy(rules), Reads.LEAD), rules, seat) for seat in (MINE, THEIRS))
    walk = Walk(rules, *both, to_the_end=to_the_end)
    expected = {first_position(rules): 1.0}
    for _ in rules.deck:
        found = {}
        for arrival in walk.next_round():
            for step in arrival.steps:
                positions = step.turn.group.positions()
                found |= {positions.at(row, rules): chance for row, chance in enumerate(step.chances)}
        assert found == pytest.approx(expected)
        expected = plain_round(expected, rules)
        if not to_the_end:
            expected = {at: chance for at, chance in expected.items() if decided_value(at, rules) is None}


@pytest.mark.parametrize("reads", [Reads.HAND, Reads.THEIR_HAND])
def test_a_policy_is_asked_in_few_batches_and_never_twice(reads):
    rules = Rules(6)
    asked = []

    def evenly(positions):
        asked.append(positions)
        in_hand = held(positions.mine, rules)
        return in_hand / in_hand.sum(axis=1, keepdims=True)

    walk = Walk(rules, AnyCard(rules), BotSide(ByPositions(evenly, reads), rules, THEIRS))
    for _ in rules.deck:
        list(walk.next_round())
    rows = [row for positions in asked for row in zip(*positions, strict=True)]
    # With k cards left there are C(6, k) hands; any prize can show to a hand, and k of them in a position.
    assert len(rows) == len(set(rows)) == (63 * 6 if reads == Reads.HAND else 45_552)
    assert len(asked) < 30
