"""OpenSpiel's `imp_info=True`, both ways. `GOPS_OPENSPIEL_CARDS=5` runs it at 5 cards."""

import os

import pytest
from asking import play_alike

import gops_solver as gops

if not os.environ.get("CI"):  # there it must be installed
    pytest.importorskip("pyspiel", reason="the openspiel extra is not installed")

import pyspiel
from open_spiel.python.algorithms.exploitability import nash_conv

from gops_solver import openspiel
from gops_solver.openspiel import from_policy, rules_of, to_policy

CARDS = int(os.environ.get("GOPS_OPENSPIEL_CARDS", 4))
VARIANTS = [
    (CARDS, "win_loss", "descending"),
    (CARDS, "point_difference", "ascending"),
    (CARDS - 1, "win_loss", "random"),
]
RETURN_A_UNIT = {"win_loss": 1, "point_difference": 0.5}


def goofspiel(cards, returns, order, turn_based=True):
    parameters = {"num_cards": cards, "returns_type": returns, "points_order": order, "imp_info": True}
    game = pyspiel.load_game("goofspiel", parameters)
    return pyspiel.convert_to_turn_based(game) if turn_based else game


def by_history(view):
    number = sum(place * played.bids[0] + played.outcome for place, played in enumerate(view.history, 1))
    return {card: (number * card + card**2) % 5 + (card == view.mine[0]) for card in view.mine}


@pytest.mark.parametrize(("cards", "returns", "order"), VARIANTS)
@pytest.mark.parametrize("player", ["equilibrium", by_history])
def test_its_nash_conv_of_our_player_is_our_figure(player, cards, returns, order):
    game = goofspiel(cards, returns, order)
    both_seats = 2 * RETURN_A_UNIT[returns] * gops.exploit(player, rules_of(game)).exploitability
    assert nash_conv(game, to_policy(game, player)) == pytest.approx(both_seats, abs=1e-9)


@pytest.mark.parametrize(("cards", "returns", "order"), VARIANTS)
def test_our_grade_of_its_cfr_policy_is_its_own_in_each_seat(cards, returns, order):
    game = goofspiel(cards, returns, order)
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(5):
        solver.evaluate_and_update_policy()
    policy = solver.tabular_average_policy()
    theirs = [pyspiel.TabularBestResponse(game, 1 - seat, policy).value("") for seat in (0, 1)]
    found = [gops.exploit(from_policy(policy, game, seat=seat), rules_of(game)) for seat in (0, 1)]
    assert abs(theirs[0] - theirs[1]) > 1e-3
    assert [RETURN_A_UNIT[returns] * one.exploitability for one in found] == pytest.approx(theirs, abs=1e-9)
    assert openspiel.nash_conv(policy, game) == pytest.approx(pyspiel.nash_conv(game, policy), abs=1e-9)


@pytest.mark.parametrize("seat", [0, 1])
def test_a_player_comes_back_the_same_from_the_simultaneous_game(seat):
    game = goofspiel(6, "win_loss", "random", turn_based=False)
    back = from_policy(to_policy(game, by_history), seat=seat)
    assert play_alike(back, by_history, rules_of(game))


def test_a_policy_of_the_open_game_is_not_played_with_hidden_bids():
    game = pyspiel.load_game_as_turn_based("goofspiel(num_cards=3)")
    player = from_policy(pyspiel.UniformRandomPolicy(game), game)
    with pytest.raises(gops.InputError, match="It is a policy for"):
        gops.match(player, "random", gops.Rules(3, hidden_bids=True))
