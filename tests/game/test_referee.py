from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gops_solver import Game, InputError, Rules
from gops_solver.game.chance import deal
from gops_solver.game.position import after_bids, first_position, turn_up


def played(rules, order, *bids):
    game = Game(rules, order, len(bids))
    for round_of_bids in zip(*bids, strict=True):
        game.play(round_of_bids)
    return game


@pytest.mark.parametrize(("ties", "scores"), [("carry", (10, 11)), ("split", (11.5, 9.5)), ("discard", (10, 8))])
def test_a_known_game_under_each_tie_rule(ties, scores):
    game = played(Rules(6, ties=ties), (4, 2, 3, 6, 1, 5), (5, 2, 1, 6, 3, 4), (4, 2, 5, 1, 3, 6))
    assert game.over
    assert game.scores == scores


@pytest.mark.parametrize(("ties", "scores"), [("split", (1, 1, 1)), ("discard", (0, 0, 1)), ("carry", (0, 0, 3))])
def test_only_a_tie_for_the_top_bid_counts_among_three(ties, scores):
    assert played(Rules(2, ties=ties), (2, 1), (2, 1), (2, 1), (1, 2)).scores == scores


def test_a_pot_left_at_the_end_goes_to_nobody():
    assert played(Rules(2, ties="carry"), (1, 2), (1, 2), (1, 2)).scores == (0, 0)


def test_deals_follow_the_order_and_shuffles_are_even():
    chance = Random(0)
    assert deal(Rules(4, order="ascending"), chance) == (1, 2, 3, 4)
    assert deal(Rules(4, order="descending"), chance) == (4, 3, 2, 1)
    counts = Counter(deal(Rules(3), chance) for _ in range(6000))
    assert len(counts) == 6
    assert all(880 < count < 1120 for count in counts.values())


def test_a_view_says_nothing_of_the_order_to_come():
    one, other = (played(Rules(4), order, (1,), (3,)) for order in [(2, 4, 1, 3), (2, 4, 3, 1)])
    assert one.view(1) == other.view(1)


def test_each_seat_sees_itself_first():
    view = played(Rules(3), (2, 1, 3), (1,), (3,), (2,)).view(1)
    assert view.hands == ((1, 2), (1, 3), (2, 3))
    assert (view.scores, view.history, view.showing, view.prizes) == ((2, 0, 0), ((2, (3, 2, 1)),), 1, (1, 3))


@pytest.mark.parametrize(("bids", "cause"), [((2, 1), "player 2 bids A"), ((2,), "2 bids"), ((2, "x"), "bids 'x'")])
def test_a_refused_round_changes_nothing(bids, cause):
    game = played(Rules(3), (1, 2, 3), (1,), (1,))
    before = game.view(0)
    with pytest.raises(InputError, match=cause):
        game.play(bids)
    assert game.view(0) == before


@given(st.sampled_from(["split", "discard", "carry"]), *[st.permutations(range(1, 6))] * 3)
def test_the_referee_and_the_solver_agree_on_positions(ties, order, mine, theirs):
    rules = Rules(5, ties=ties)
    game, position = Game(rules, tuple(order)), first_position(rules)
    for prize, *bids in zip(order, mine, theirs, strict=True):
        position = turn_up(position, prize)
        assert game.view(0).position == position
        game.play(bids)
        position = after_bids(position, rules, *bids)
    assert game.scores[0] - game.scores[1] == position.lead
