import os
import re
import subprocess
import sys
from dataclasses import replace
from itertools import product

import pytest
from asking import play_alike
from plain_response import everything_bot

from gops_solver import Game, InputError, Rules, exploit, match

if not os.environ.get("CI"):  # there it must be installed
    pytest.importorskip("pyspiel", reason="the openspiel extra is not installed")

import pyspiel
from open_spiel.python.algorithms.best_response import BestResponsePolicy
from open_spiel.python.algorithms.exploitability import nash_conv
from open_spiel.python.policy import Policy, UniformRandomPolicy, python_policy_to_pyspiel_policy

from gops_solver import openspiel
from gops_solver.openspiel import from_policy, rules_of, to_policy

RETURNS = "win_loss", "point_difference"


def goofspiel(cards, turn_based=False, **parameters):
    game = pyspiel.load_game("goofspiel", {"num_cards": cards, **parameters})
    return pyspiel.convert_to_turn_based(game) if turn_based else game


@pytest.mark.parametrize(("returns", "order"), list(product(RETURNS, ["random", "ascending", "descending"])))
def test_openspiel_finds_no_better_reply_to_the_equilibrium(returns, order):
    game = goofspiel(4, turn_based=True, returns_type=returns, points_order=order)
    assert nash_conv(game, to_policy(game)) < 1e-6


def test_nor_in_the_simultaneous_game():
    game = goofspiel(4, points_order="descending")
    assert nash_conv(game, to_policy(game)) < 1e-6 < nash_conv(game, to_policy(game, "matching"))


@pytest.mark.parametrize(("returns", "scale"), [("win_loss", 2), ("point_difference", 1)])
def test_nash_conv_agrees_with_exploit_on_a_table(tmp_path, returns, scale):
    """NashConv adds up both seats' gains, and `point_difference` is half the margin."""
    (table := tmp_path / "table.csv").write_text("prize,1,2,3,4\n1,1,9,0,2\n2,0,5,5,5\n3,5,1,0,5\n4,0,5,5,9\n")
    game = goofspiel(4, turn_based=True, returns_type=returns)
    assert nash_conv(game, to_policy(game, table)) == pytest.approx(
        scale * exploit(table, rules_of(game)).exploitability
    )


def test_the_second_player_does_not_see_the_pending_bid():
    game = goofspiel(4, turn_based=True)
    policy, state = to_policy(game, everything_bot), game.new_initial_state().child(2)
    mixes = [policy.action_probabilities(state.child(bid)) for bid in range(4)]
    assert mixes == [policy.action_probabilities(state)] * 4


@pytest.mark.parametrize(("turn_based", "seat", "order"), list(product([False, True], [0, 1], ["random", "ascending"])))
def test_a_player_comes_back_the_same(turn_based, seat, order):
    game = goofspiel(6, turn_based, points_order=order)
    back = from_policy(to_policy(game, everything_bot), seat=seat)
    assert play_alike(back, everything_bot, rules_of(game))


def test_a_policy_is_refused_by_name_under_other_prizes():
    game = goofspiel(4)
    player = from_policy(UniformRandomPolicy(game), name="uniform")
    with pytest.raises(InputError, match=r"uniform failed .* a policy for two players and 4 cards"):
        match(player, "random", replace(rules_of(game), prize_deck=(-1, 2, 3, 4)), games=2)


def test_a_policy_is_graded_by_a_bound():
    game = goofspiel(5, returns_type="point_difference")
    found = exploit(from_policy(UniformRandomPolicy(game)), rules_of(game), games=100, seed=1)
    assert not found.exact and found.interval[0] < 4 < found.interval[1]


@pytest.mark.parametrize("turn_based", [False, True])
@pytest.mark.parametrize(("name", "value"), [("players", 3), ("num_turns", 2), ("returns_type", "total_points")])
def test_what_is_not_solved_is_refused_by_name(name, value, turn_based):
    with pytest.raises(InputError, match=f"{name}={value}"):
        to_policy(goofspiel(4, turn_based, **{name: value}))


def test_other_games_and_states_are_refused():
    game = goofspiel(3)
    with pytest.raises(InputError, match="kuhn_poker"):
        to_policy(pyspiel.load_game("kuhn_poker"))
    with pytest.raises(InputError, match="player_id"):
        to_policy(game).action_probabilities(game.new_initial_state().child(0))
    with pytest.raises(InputError, match="policy is for 3 cards"):
        to_policy(game).action_probabilities(goofspiel(4).new_initial_state().child(0), 0)
    with pytest.raises(InputError, match="policy for two players and 3 cards"):
        match(from_policy(UniformRandomPolicy(game)), "random", Rules(3, ties="carry"), games=1)


def test_without_openspiel_the_error_says_what_to_install():
    code = "import sys; sys.modules['open_spiel'] = None; import gops_solver.openspiel"
    assert (
        'pip install ".[openspiel]"'
        in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )


@pytest.mark.parametrize("seat", [0, 1])
def test_policies_written_in_cpp_play_as_openspiel_says(seat):
    game = goofspiel(3, turn_based=True, points_order="descending")
    solver = pyspiel.CFRSolver(game)
    for _ in range(3):
        solver.evaluate_and_update_policy()
    state = game.new_initial_state().child(0) if seat else game.new_initial_state()
    view = Game(rules_of(game), (3, 2, 1)).view(0)
    for policy in (solver.average_policy(), solver.tabular_average_policy(), pyspiel.UniformRandomPolicy(game)):
        player = from_policy(policy, game, seat=seat)
        theirs = {action + 1: chance for action, chance in policy.action_probabilities(state).items()}
        assert player.start()(view) == pytest.approx(theirs)
        assert match(player, "random", rules_of(game), games=20, seed=1).games == 20


@pytest.mark.parametrize("seat", [0, 1])
def test_a_cpp_policy_of_the_simultaneous_game_plays_too(seat):
    game = goofspiel(4)
    player = from_policy(pyspiel.PreferredActionPolicy([3, 2, 1, 0]), game, seat=seat)
    assert play_alike("highest", player, rules_of(game))


def test_a_bot_can_tell_apart_what_openspiel_takes_for_one_state():
    """OpenSpiel's information state holds the cards that are gone and who won each round, but not the bids."""
    game = goofspiel(4, turn_based=True, points_order="descending")
    one, other = game.new_initial_state(), game.new_initial_state()
    for state, actions in ((one, [2, 0, 3, 1]), (other, [3, 1, 2, 0])):
        for action in actions:
            state.apply_action(action)
    assert one.information_state_string(0) == other.information_state_string(0)
    policy = to_policy(game, lambda view: view.mine[view.history[0].bids[0] % 2 - 1 if view.history else 0])
    assert policy.action_probabilities(one) != policy.action_probabilities(other)


class BySeat(Policy):
    """It goes by the position as OpenSpiel's own observation gives it, and the second seat bids otherwise."""

    def __init__(self, game, second_score_counts=-1):
        super().__init__(game, [0, 1])
        self.second_score_counts = second_score_counts

    def action_probabilities(self, state, player_id=None):
        seat = state.current_player() if player_id is None else player_id
        seen = state.observation_string(seat)
        first, second = map(int, re.search(r"Points: (\d+) (\d+)", seen).groups())
        number = first + self.second_score_counts * second + int(re.search(r"Current point card: (\d+)", seen)[1])
        actions = state.legal_actions(seat)
        weights = {action: (1 + number * (action + 1) % 3) * (action + 1) ** (3 * seat) for action in actions}
        return {action: weight / sum(weights.values()) for action, weight in weights.items()}


@pytest.mark.parametrize(
    ("returns", "order", "turn_based"),
    [("win_loss", "random", True), ("point_difference", "descending", True), ("point_difference", "ascending", False)],
)
def test_a_positional_policy_gets_openspiels_figure_in_each_seat(returns, order, turn_based):
    game = goofspiel(4, turn_based, returns_type=returns, points_order=order)
    policy = BySeat(game)
    scale = 1 if returns == "win_loss" else 0.5
    found = [exploit(from_policy(policy, seat=seat, positional=True), rules_of(game)) for seat in (0, 1)]
    gains = [scale * one.exploitability for one in found]
    in_turns = game if turn_based else pyspiel.convert_to_turn_based(game)
    start = in_turns.new_initial_state()
    theirs = [BestResponsePolicy(in_turns, 1 - seat, BySeat(in_turns)).value(start) for seat in (0, 1)]
    assert found[0].exact and found[1].exact and abs(gains[0] - gains[1]) > 0.01
    assert gains == pytest.approx(theirs, abs=1e-12)
    assert openspiel.nash_conv(policy) == pytest.approx(sum(theirs), abs=1e-12)


def test_nash_conv_is_pyspiels():
    game = goofspiel(4, turn_based=True, returns_type="point_difference", points_order="descending")
    in_cpp = python_policy_to_pyspiel_policy(BySeat(game).to_tabular())
    assert openspiel.nash_conv(in_cpp, game) == pytest.approx(pyspiel.nash_conv(game, in_cpp), abs=1e-12)


def test_a_false_declaration_is_refused():
    game = goofspiel(5)
    by_history = to_policy(game, lambda view: view.mine[view.history[0].prize % 2 - 1 if view.history else 0])
    for policy in (by_history, BySeat(game, second_score_counts=0)):
        with pytest.raises(InputError, match="not positional"):
            from_policy(policy, positional=True)
    with pytest.raises(InputError, match="up to 9 cards"):
        from_policy(UniformRandomPolicy(goofspiel(13)), positional=True)
