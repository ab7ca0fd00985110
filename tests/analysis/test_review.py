import json
from dataclasses import replace
from random import Random

import numpy as np
import plain_solver
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from gops_solver import Game, InputError, NotSolved, Record, Rules, Tablebase, review
from gops_solver.frontend import draw
from gops_solver.game.chance import deal

CARRY = Record(Rules(6, ties="carry"), ("a", "b"), (4, 2, 3, 6, 1, 5), ((5, 2, 1, 6, 3, 4), (4, 2, 5, 1, 3, 6)))
DECK = tuple(range(1, 14))
FULL = Record(Rules(13, "win"), ("a", "b"), DECK, (DECK, DECK[:8] + DECK[:7:-1]))


@st.composite
def records(draw):
    aims, ties = st.sampled_from(["points", "win"]), st.sampled_from(["split", "discard", "carry"])
    rules = Rules(4, draw(aims), draw(ties), draw(st.sampled_from(["random", "descending"])))
    bids = tuple(tuple(draw(st.permutations(rules.deck))) for _ in range(2))
    return Record(rules, ("a", "b"), deal(rules, Random(draw(st.integers(0, 99)))), bids)


def split_sum(found):
    return found.start - found.my_mistakes + found.their_mistakes + found.luck


@given(records(), st.integers(1, 4))
def test_the_result_splits_into_mistakes_and_luck(record, from_round):
    found, margin = review(record, from_round=from_round), record.scores[0] - record.scores[1]
    assert found.result == (margin if record.rules.objective == "points" else (margin > 0) - (margin < 0))
    assert split_sum(found) == pytest.approx(found.result, abs=1e-12)
    assert all(played.my_cost >= 0 and played.their_cost >= 0 for played in found.rounds)


@given(records())
def test_the_values_are_those_of_a_plain_solver(record):
    variant = record.rules.objective, record.rules.ties, record.rules.order
    for played in review(record).rounds[1:]:
        at, points = played.position, variant[0] == "points"
        value = plain_solver.value(variant, at.mine, at.theirs, at.prizes, 0 if points else at.lead, at.pot)
        assert played.value_before == pytest.approx(value + points * at.lead, abs=1e-6)


def test_the_other_seat_sees_the_mirror_image():
    first, second = review(CARRY), review(CARRY, seat=1)
    assert (first.scores, second.scores, second.players) == ((10, 11), (11, 10), ("b", "a"))
    assert [played.value_after for played in first.rounds] == pytest.approx([-p.value_after for p in second.rounds])
    assert first.my_mistakes == pytest.approx(second.their_mistakes) and first.my_mistakes > 0


def test_a_bid_costs_what_it_loses_against_their_mix():
    record = Record(Rules(2), ("a", "b"), (2, 1), ((1, 2), (2, 1)))  # the ace on the 2 loses 2 and wins 1
    found = review(record)
    assert (found.my_mistakes, found.their_mistakes, found.luck) == pytest.approx((1, 0, 0))
    assert found.rounds[0].bid_costs == pytest.approx({1: 1, 2: 0})


def test_the_equilibrium_makes_no_mistakes():
    rules, chance = Rules(5), Random(1)
    game = Game(rules, deal(rules, chance))
    while not game.over:
        game.play(
            [draw(Tablebase(rules).strategy(game.view(0).position).mine, chance.random()), chance.choice(game.hands[1])]
        )
    found = review(Record(rules, ("a", "b"), game.order, tuple(zip(*(r.bids for r in game.history), strict=True))))
    assert found.my_mistakes == 0 < found.their_mistakes


def test_a_game_that_was_broken_off_ends_at_its_value():
    found = review(replace(CARRY, prizes=CARRY.prizes[:3], bids=tuple(bids[:3] for bids in CARRY.bids)))
    assert not found.finished
    assert split_sum(found) == pytest.approx(found.result) == review(CARRY).rounds[2].value_after


def test_the_end_of_a_full_game_needs_no_table(tmp_path):
    with pytest.raises(NotSolved, match=r"solve\(Rules\(objective='win'\)\).*from_round=7"):
        review(FULL, tmp_path, max_seconds=1)
    found = review(FULL, tmp_path, from_round=9)
    assert [played.number for played in found.rounds] == [9, 10, 11, 12, 13]
    assert split_sum(found) == pytest.approx(found.result) == 1


@pytest.mark.parametrize(
    ("record", "options", "message"),
    [
        (CARRY, {"seat": 2}, "no seat 2"),
        (CARRY, {"from_round": 7}, "no round 7"),
        (CARRY, {"objective": "fun"}, "no choice"),
        (Record(Rules(1), ("a", "b", "c"), (1,), ((1,),) * 3), {}, "two-player"),
        (Record(Rules(3), ("a", "b"), (), ((), ())), {}, "before its first round"),
    ],
)
def test_refusals(record, options, message):
    with pytest.raises(InputError, match=message):
        review(record, **options)


def test_json_and_plot(tmp_path):
    found = review(replace(CARRY, players=(r"$\nosuch$ <b>", "龍\x1b")), objective="win")
    document = json.loads(json.dumps(found.as_dict(), allow_nan=False))
    assert (document["version"], document["result"], document["rounds"][2]["position"]["pot"]) == (1, -1, 2)
    found.plot(tmp_path / "game.png")
    assert (tmp_path / "game.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(InputError, match=r"\.png, \.svg"):
        found.plot(tmp_path / "game.txt")


def test_a_list_of_records_is_refused():
    with pytest.raises(InputError, match="one Record"):
        review([FULL])


def test_throwing_a_sure_win_away_is_a_mistake_and_not_luck():
    record = Record(Rules(4, "win"), ("me", "them"), (3, 4, 1, 2), ((1, 2, 3, 4), (4, 3, 1, 2)))
    second = review(record).rounds[1]
    assert (second.value_before + second.deal_luck, second.value_after) == pytest.approx((1, -1))
    assert (second.my_cost, second.bid_luck, second.bid_costs[4]) == pytest.approx((2, 0, 0))


@pytest.mark.parametrize("rules", [Rules(5, "win", "carry"), Rules(5)], ids=str)
def test_a_bid_is_free_exactly_when_some_equilibrium_plays_it(rules):
    chance, tablebase, free_but_unplayed = Random(0), Tablebase(rules), 0
    for _ in range(10):
        prizes, *bids = (chance.sample(rules.deck, rules.cards) for _ in range(3))
        for played in review(Record(rules, ("a", "b"), prizes, bids)).rounds[:-1]:
            exact = tablebase.strategy(played.position)
            k = len(exact.matrix)
            for card, wanted in zip(played.position.mine, np.eye(k), strict=True):
                floor = np.full(k, 1e-8 - exact.value)
                most_often = -linprog(-wanted, -exact.matrix.T, floor, np.ones((1, k)), 1).fun
                assert (played.bid_costs[card] == 0) == (most_often > 1e-4)
                free_but_unplayed += played.bid_costs[card] == played.my_mix[card] == 0
    assert free_but_unplayed
