"""From the parameters of OpenSpiel's game to our rules."""

from typing import Any

from gops_solver.game.rules import Objective, Rules
from gops_solver.support.errors import InputError, quoted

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
