"""The tree and the exact best reply, against known values and against a plain sequence form."""

from itertools import product
from random import Random

import numpy as np
import pytest
from plain_hidden import PlainGame

from gops_solver import InputError, Rules, batched, exploit
from gops_solver.frontend import seen_rounds
from gops_solver.game.arrays import held
from gops_solver.hidden.response import best_reply, expected_payoff
from gops_solver.hidden.size import tree_size
from gops_solver.hidden.strategy import strategy_of
from gops_solver.hidden.tree import tree_of

# Per-prize tables, a digit for each weight, with their exploitability from OpenSpiel's `nash_conv`.
TABLES = [
    ("win", "descending", "34670 16712 63262 35400 66646", 0.9714285714285713),
    ("points", "descending", "23602 03713 37142 06023 30757", 4.3907626795552925),
    ("win", "ascending", "05247 25127 34203 43624 67305", 0.9675925925925926),
    ("points", "ascending", "46320 35661 46226 44547 60146", 2.769691859066859),
    ("win", "random", "0566 6146 2130 1656", 0.9262630733051855),
    ("points", "random", "6723 4270 6525 3672", 2.4291621883952845),
]
SMALL_GAMES = [
    Rules(cards, objective, ties, order, hidden_bids=True)
    for objective, ties in product(["points", "win"], ["discard", "carry"])
    for cards, order in [(1, "random"), (2, "random"), (3, "random"), (4, "ascending"), (4, "descending")]
]


def descending(cards, objective="win"):
    return Rules(cards, objective, order="descending", hidden_bids=True)


def as_strategy(mix, rules):
    return strategy_of(lambda views: mixes_at(views, mix), rules)


def evenly(rules):
    return strategy_of(lambda views: held(views.mine, rules) / views.hand_size, rules)


def mixes_at(views, mix):
    answers = [mix(tuple(seen_rounds(view)), view.showing) for view in views]
    return np.array([[one.get(card, 0) for card in views.rules.deck] for one in answers], float)


def whimsical(rules, seed):
    """Another mix for every history, with some bids never made."""

    def mix(history, showing):
        chance = Random(f"{seed} {[*map(tuple, history)]} {showing}")
        hand = sorted(set(rules.deck) - {bid for _, bid, _ in history})
        weights = {card: chance.choice([0, 1, 3]) for card in hand} | {chance.choice(hand): 2}
        return {card: weight / sum(weights.values()) for card, weight in weights.items()}

    return mix


@pytest.mark.parametrize(("objective", "order", "table", "known"), TABLES)
def test_known_tables(objective, order, table, known):
    weights = np.array([list(row) for row in table.split()], float)
    rules = Rules(len(weights), objective, "discard", order, hidden_bids=True)

    def policy(batch):
        in_hand = weights[batch.showing - 1] * batch.mine
        return np.where(in_hand.any(axis=1, keepdims=True), in_hand, batch.mine)

    assert exploit(batched(policy), rules).exploitability == pytest.approx(known, abs=1e-12)


@pytest.mark.parametrize(("cards", "known"), [(5, 0.775), (6, 0.8111111111), (7, 0.8180555556)])
def test_random_bids_are_as_exploitable_as_is_known(cards, known):
    rules = descending(cards)
    assert exploit("random", rules).exploitability == pytest.approx(known, abs=1e-10)


@pytest.mark.parametrize(("cards", "both_seats"), [(4, 162), (5, 2124), (6, 34482), (7, 667896)])
def test_the_uncut_tree_has_the_published_size(cards, both_seats):
    assert 2 * tree_size(descending(cards, "points")).information_sets == both_seats


@pytest.mark.parametrize("rules", SMALL_GAMES, ids=str)
def test_against_the_plain_sequence_form(rules):
    plain = PlainGame(rules)
    one, other = whimsical(rules, 1), whimsical(rules, 2)
    reply = best_reply(as_strategy(one, rules))
    assert reply.value == pytest.approx(plain.best_reply_value(one), abs=1e-9)
    assert plain.value(reply.strategy.mix, one) == pytest.approx(reply.value, abs=1e-12)
    ours = expected_payoff(as_strategy(one, rules), as_strategy(other, rules))
    assert ours == pytest.approx(plain.value(one, other), abs=1e-12)
    assert len(tree_of(rules).card) == 1 + tree_size(rules).sequences


@pytest.mark.parametrize("rules", [rules for rules in SMALL_GAMES if rules.cards > 2], ids=str)
def test_the_equilibrium_of_the_linear_program_cannot_be_exploited(rules):
    value, plan = PlainGame(rules).equilibrium()

    def mix(history, showing):
        return {bid: plan[history, showing, bid] + 1e-30 for bid in rules.deck if (history, showing, bid) in plan}

    assert value == pytest.approx(0, abs=1e-7)
    assert best_reply(as_strategy(mix, rules)).value == pytest.approx(0, abs=1e-6)


def test_a_policy_is_asked_once_where_its_own_play_comes_and_is_told_the_score():
    rules = Rules(4, "points", "carry", hidden_bids=True)
    mix = whimsical(rules, 3)
    asked = []

    def policy(views):
        for view in views:
            history = tuple(seen_rounds(view))
            asked.append((history, view.showing))
            lead = pot = 0
            for played, (prize, bid, outcome) in enumerate(history):
                assert mix(history[:played], prize)[bid] > 0
                lead, pot = lead + outcome * (prize + pot), 0 if outcome else prize + pot
            assert (view.lead, view.pot) == (lead, pot)
        return mixes_at(views, mix)

    strategy = strategy_of(policy, rules)
    assert len(set(asked)) == len(asked) == strategy.asked < strategy.information_set_count
    for views, mixes in strategy.information_sets():
        assert mixes == pytest.approx(mixes_at(views, mix))
    everywhere = sum(len(views) for views, _ in strategy.information_sets(reached_only=False))
    assert everywhere == strategy.information_set_count


def test_a_strategy_bids_legally_in_the_branches_that_were_cut():
    strategy = best_reply(evenly(descending(5))).strategy
    assert strategy.mix([(5, 5, 1), (4, 4, 1)], 3) == dict.fromkeys([1, 2, 3], 1 / 3)
    uncut = evenly(descending(5, "points"))
    for views, _ in uncut.information_sets():
        assert strategy.mixes(views) == pytest.approx(mixes_at(views, strategy.mix))


@pytest.mark.parametrize(
    ("history", "showing", "cause"),
    [
        ([(4, 1, 1)], 3, "No bids"),
        ([(4, 2, 1), (3, 1, 0)], 2, "No bids"),
        ([(4, 2, 1), (3, 2, 1)], 2, "not in the hand"),
        ([(4, 2, 5)], 3, "no outcome"),
        ([], 3, "cannot show"),
    ],
)
def test_an_impossible_history_is_refused(history, showing, cause):
    with pytest.raises(InputError, match=cause):
        evenly(descending(4)).mix(history, showing)
