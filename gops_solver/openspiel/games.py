"""Between OpenSpiel's games and states, and our rules and views.

There an action is the card less one, ties are discarded, and the last round plays itself. A state's history is,
for each round, the prize (in random order only) and then the two bids, in the turn-based game too.
"""

from random import Random
from typing import Any

from gops_solver.game.chance import deal
from gops_solver.game.referee import Game
from gops_solver.game.rules import Objective, Rules
from gops_solver.game.view import Round, View
from gops_solver.support.errors import InputError, quoted

SEATS = 0, 1

_OBJECTIVES: dict[str, Objective] = {"win_loss": "win", "point_difference": "points"}
_EVERY_TURN = -1


def rules_of(game: Any) -> Rules:
    """The rules of an OpenSpiel `goofspiel`, simultaneous or turn-based. Variants that we do not solve are refused."""
    if not hasattr(game, "get_parameters"):
        raise InputError(f'{quoted(game)} is not an OpenSpiel game. Make one with pyspiel.load_game("goofspiel").')
    name = game.get_type().short_name
    parameters = game.get_parameters()
    if name == "turn_based_simultaneous_game":
        parameters = parameters["game"]
        name = parameters["name"]
    if name != "goofspiel":
        raise InputError(f'This game is {name}. Load "goofspiel", or its turn-based form.')
    _check_parameter(parameters, "players", [2], "more than two players")
    _check_parameter(parameters, "num_turns", [_EVERY_TURN, parameters["num_cards"]], "fewer turns than cards")
    _check_parameter(parameters, "returns_type", list(_OBJECTIVES), "total points, which do not sum to zero,")
    return Rules(
        cards=parameters["num_cards"],
        objective=_OBJECTIVES[parameters["returns_type"]],
        ties="discard",
        order=parameters["points_order"],
        hidden_bids=parameters["imp_info"],
    )


def _check_parameter(parameters: dict[str, Any], name: str, supported: list[Any], otherwise: str) -> None:
    if parameters[name] not in supported:
        choices = " or ".join(f"{name}={value}" for value in supported)
        raise InputError(f"{name}={parameters[name]}: the game with {otherwise} is not solved.", f"Use {choices}.")


def view_of_state(state: Any, rules: Rules, seat: int) -> View:
    cards = [action + 1 for action in state.history()]
    if rules.order == "random":
        order = tuple(cards[::3])  # each round is a prize and two bids
        del cards[::3]
    else:
        order = deal(rules, Random(0))  # a fixed order leaves nothing to chance
    game = Game(rules, order)
    # In the turn-based game the first player's pending bid is in the history. It has no partner, so it is left out.
    for bids in zip(cards[::2], cards[1::2], strict=False):
        game.play(bids)
    return game.view(seat)


def state_after(history: tuple[Round, ...], view: View, game: Any, seat: int) -> Any:
    state = game.new_initial_state()
    for played in history:
        if state.is_chance_node():
            state.apply_action(played.prize - 1)
        actions = [bid - 1 for bid in (played.bids[::-1] if seat else played.bids)]
        if state.is_simultaneous_node():
            state.apply_actions(actions)
        else:
            for action in actions:
                state.apply_action(action)
    if state.is_chance_node():
        state.apply_action(view.showing - 1)
    if seat and not state.is_simultaneous_node():
        state.apply_action(state.legal_actions()[0])  # stands for the pending bid, which the second player cannot see
    return state
