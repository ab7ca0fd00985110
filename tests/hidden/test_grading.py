"""`exploit`, `best_response` and `exact_match` with hidden bids, against plain sums over whole games."""

import random
from collections import defaultdict
from functools import partial

import numpy as np
import pytest
from asking import named

import gops_solver as gops
from gops_solver import can_show
from gops_solver.game.view import hidden_view

TO_WIN = gops.Rules(4, "win", order="descending", hidden_bids=True)
CARRY = gops.Rules(4, ties="carry", hidden_bids=True)
FIXED_CARRY = gops.Rules(4, ties="carry", order="ascending", hidden_bids=True)
DISCARD = gops.Rules(4, "win", "discard", "ascending", hidden_bids=True)


def weights_by(view, number):
    return {card: 1 + (number * card + card**2) % 5 for card in view.mine}


def by_prize(view):
    return weights_by(view, view.showing)


def by_prizes_late(view):
    """It reads more only in a later round, when some of its answers are already in."""
    return weights_by(view, sum(view.prizes) if len(view.mine) < 3 else 1)


def by_pot_and_lead(view):
    return weights_by(view, view.pot + 3 * int(view.lead))


def by_score(view):
    return weights_by(view, int(view.scores[0]))


def by_history(view):
    rounds = enumerate(view.history, 1)
    return weights_by(view, sum(place * played.bids[0] + played.outcome * played.prize for place, played in rounds))


class ByHistory:
    def __call__(self, view):
        return by_history(view)


class ByMemory:
    """It bids from notes of its own, which no exact figure can vouch for."""

    def __call__(self, view):
        self.rounds = self.rounds + 1 if view.history else 0
        return weights_by(view, self.rounds)


@gops.batched
def by_history_in_arrays(batch):
    cards = np.array(batch.rules.deck)
    number = (cards * batch.past_bids + batch.outcomes * batch.past_prizes).sum(axis=1)
    return batch.mine * (1 + (number[:, None] * cards + cards**2) % 5)


@gops.batched
def by_position_in_arrays(batch):
    cards = np.array(batch.rules.deck)
    number = batch.pot + 3 * batch.lead + batch.showing + batch.prizes @ cards
    return batch.mine * (1 + (number[:, None] * cards + cards**2) % 5)


def by_position(view):
    return weights_by(view, view.pot + 3 * int(view.lead) + view.showing + sum(view.prizes))


def after_their_bid(bot, rules, theirs, showing, my_bid):
    """From the chances of their histories: the same a round later, by my outcome."""
    later = defaultdict(dict)
    for seen, chance in theirs.items():
        weights = bot(hidden_view(rules, seen, showing))
        for bid, weight in weights.items():
            outcome = (my_bid > bid) - (my_bid < bid)
            later[outcome][(*seen, (showing, bid, -outcome))] = chance * weight / sum(weights.values())
    return later


def plain_value(bot, rules, payoff, mine=None, seen=(), theirs=None):
    """What the bot `mine`, or else the best reply, earns against `bot`. It shares nothing with `hidden/`."""
    theirs = theirs or {(): 1.0}
    prizes = tuple(prize for prize in rules.deck if prize not in [played[0] for played in seen])
    if not prizes:
        return sum(theirs.values()) * payoff(hidden_view(rules, seen, 0).lead)
    total = 0.0
    for showing in can_show(rules, prizes):
        view = hidden_view(rules, seen, showing)
        values = {}
        for bid in view.mine:
            later = after_their_bid(bot, rules, theirs, showing, bid).items()
            onward = partial(plain_value, bot, rules, payoff, mine)
            values[bid] = sum(onward((*seen, (showing, bid, outcome)), chances) for outcome, chances in later)
        weights = mine(view) if mine else {max(values, key=values.get): 1}
        total += sum(weight * values[bid] for bid, weight in weights.items()) / sum(weights.values())
    return total / len(can_show(rules, prizes))


@pytest.mark.parametrize(
    ("bot", "rules"),
    [
        (by_prize, TO_WIN),
        (by_prizes_late, CARRY),
        (by_pot_and_lead, FIXED_CARRY),
        (by_score, DISCARD),
        (by_score, FIXED_CARRY),
        (by_history, TO_WIN),
        (by_history, CARRY),
    ],
)
def test_exploit_is_exact_whatever_the_bot_reads(bot, rules):
    found = gops.exploit(bot, rules)
    payoff = np.sign if rules.objective == "win" else float
    assert found.exact and found.exploitability == pytest.approx(plain_value(bot, rules, payoff), abs=1e-12)


@pytest.mark.parametrize(
    ("player", "plain"),
    [(ByHistory, by_history), (by_history_in_arrays, by_history), (by_position_in_arrays, by_position)],
)
def test_a_class_and_a_policy_of_arrays_are_graded_and_play_as_the_same_function(player, plain):
    rules = CARRY
    assert gops.exploit(player, rules).exploitability == pytest.approx(gops.exploit(plain, rules).exploitability)
    instance = player() if isinstance(player, type) else player
    margins = {
        gops.match(named("bot", one), "random", rules, games=30, seed=1).mean_margin for one in (instance, plain)
    }
    assert len(margins) == 1


@pytest.mark.parametrize("name", ["by_history", "by_history_in_arrays"])
def test_a_bot_in_a_file_is_graded_alike(name):
    expected = gops.exploit(by_history, TO_WIN).exploitability
    assert gops.exploit(f"{__file__}:{name}", TO_WIN).exploitability == pytest.approx(expected)


def test_random_is_as_exploitable_as_openspiel_finds_it():
    rules = gops.Rules(6, "win", order="descending", hidden_bids=True)
    assert gops.exploit("random", rules).exploitability == pytest.approx(0.8111111111, abs=1e-10)


@pytest.mark.parametrize("rules", [TO_WIN, FIXED_CARRY], ids=str)
def test_an_exact_match_has_the_margin_and_the_chances_of_all_games(rules):
    result = gops.exact_match(by_history, by_pot_and_lead, rules)
    payoffs = float, lambda lead: lead > 0, lambda lead: lead == 0, lambda lead: lead < 0
    expected = [plain_value(by_pot_and_lead, rules, payoff, by_history) for payoff in payoffs]
    assert [result.mean_margin, result.win, result.draw, result.loss] == pytest.approx(expected, abs=1e-12)


def test_the_best_response_earns_the_exploitability_and_can_itself_be_answered():
    gain = gops.exploit(by_history, TO_WIN).exploitability
    responder = gops.best_response(by_history, TO_WIN)
    expected = gops.exact_match(responder, by_history, TO_WIN)
    assert expected.win - expected.loss == pytest.approx(gain)
    played = gops.match(responder, by_history, TO_WIN, games=500, seed=1).players[0].payoff
    assert abs(played.mean - gain) < 4 * played.stderr
    assert gops.exploit("best-response:best-response:random", TO_WIN).exploitability == 1


def test_the_equilibrium_is_as_exploitable_as_its_certificate_says():
    certificate = gops.hidden_strategy([], None, TO_WIN).exploitability
    assert gops.exploit("equilibrium", TO_WIN).exploitability == pytest.approx(certificate, abs=1e-11)
    assert certificate <= 1e-4 < gops.exploit("equilibrium:points", TO_WIN).exploitability


@pytest.mark.parametrize(
    ("player", "options", "cause"),
    [
        ("counting", {}, "counting needs the other hand"),
        ("adaptive", {}, "adaptive needs the other hand"),
        (lambda view: view.theirs[0], {}, "needs the other hand"),
        (gops.batched(lambda batch: batch.theirs), {}, "needs the other hand"),
        (gops.batched(lambda batch: batch.mine * np.where(batch.lead[:, None] == 3, np.nan, 1)), {}, "illegal"),
        (lambda view: random.choice(view.mine), {}, "draws its own random numbers"),
        (ByMemory, {}, "keeps something"),
        ("random", {"exact": False}, "always exact"),
    ],
)
def test_what_cannot_be_graded_says_why(player, options, cause):
    with pytest.raises(gops.InputError, match=cause):
        gops.exploit(player, TO_WIN, **options)
