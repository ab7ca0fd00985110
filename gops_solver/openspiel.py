"""A bridge to OpenSpiel's `goofspiel`: our players as its policies, and its policies as our players.

There an action is the card less one, ties are discarded, and the last round plays itself. A state's history is,
for each round, the prize (in random order only) and then the two bids, in the turn-based game too.
"""

import inspect
from random import Random
from typing import Any

from gops_solver.analysis.loading import load_player
from gops_solver.errors import GopsError, InputError, quoted
from gops_solver.game.chance import deal
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules, solved_as
from gops_solver.game.view import Bid, View
from gops_solver.players.player import Player, mix_of
from gops_solver.players.registry import PlayerSpec
from gops_solver.tablebase.cache import CachePath


class MissingOpenSpiel(GopsError, ImportError):
    pass


try:
    import pyspiel
    from open_spiel.python.policy import Policy
except ImportError as error:
    raise MissingOpenSpiel('OpenSpiel is not installed. In the checkout, run: pip install ".[openspiel]"') from error

__all__ = ["from_policy", "rules_of", "to_policy"]


def rules_of(game: Any) -> Rules:
    """The rules of an OpenSpiel `goofspiel`, simultaneous or turn-based. Variants that we do not solve are refused."""
    if not hasattr(game, "get_parameters"):
        raise InputError(f'{quoted(game)} is not an OpenSpiel game. Make one with pyspiel.load_game("goofspiel").')
    name, given = game.get_type().short_name, game.get_parameters()
    if name == "turn_based_simultaneous_game":
        name, given = given["game"]["name"], given["game"]
    if name != "goofspiel":
        raise InputError(f'This game is {name}. Load "goofspiel", or its turn-based form.')
    for parameter, supported, what in (
        ("imp_info", [False], "hidden bids"),
        ("players", [2], "more than two players"),
        ("num_turns", [-1, given["num_cards"]], "fewer turns than cards"),
        ("returns_type", ["win_loss", "point_difference"], "total points, which do not sum to zero,"),
    ):
        if given[parameter] not in supported:
            raise InputError(
                f"{parameter}={given[parameter]}: the game with {what} is not solved. "
                f"Use {' or '.join(f'{parameter}={value}' for value in supported)}."
            )
    return Rules(
        given["num_cards"], "win" if given["returns_type"] == "win_loss" else "points", "discard", given["points_order"]
    )


def to_policy(game: Any, player: PlayerSpec = "equilibrium", cache: CachePath = None) -> Any:
    """One of our players as an OpenSpiel `Policy` for both seats of `game`."""
    rules = rules_of(game)
    return _PlayerPolicy(game, rules, load_player(player, rules, cache))


def from_policy(policy: Any, game: Any = None, *, seat: int = 0, name: str = "openspiel") -> Player:
    """An OpenSpiel policy as one of our players. Wherever it sits with us, it is asked as OpenSpiel's player `seat`.

    `game` is needed only for a policy that does not carry its own.
    """
    game = getattr(policy, "game", None) if game is None else game
    if game is None or not hasattr(policy, "action_probabilities"):
        raise InputError("Give an OpenSpiel policy, and the game too if the policy has no `game` of its own.")
    if seat not in (0, 1):
        raise InputError(f"There is no seat {quoted(seat)}. Use 0 or 1.")
    its = rules_of(game)

    def bid(view: View) -> Bid:
        ours = solved_as(view.rules)
        if (ours.cards, ours.ties, ours.order, len(view.hands)) != (its.cards, "split", its.order, 2):
            raise InputError(f"It is a policy for two players and {its}. Play it under `rules_of(game)`.")
        if len(view.mine) == 1:
            return view.mine[0]
        state = _state_of(view, game, seat)
        return {action + 1: chance for action, chance in _probabilities(policy, state, seat).items()}

    return Player(name, lambda: bid, foreign=True)


def _probabilities(policy: Any, state: Any, seat: int) -> Any:
    """Written in C++, `action_probabilities` takes no seat. `get_state_policy` does, in the base class alone."""
    method = getattr(policy.action_probabilities, "__func__", None)
    if isinstance(policy, pyspiel.Policy) and inspect.isbuiltin(method):
        return dict(pyspiel.Policy.get_state_policy(policy, state, seat))
    return policy.action_probabilities(state, seat)


class _PlayerPolicy(Policy):
    def __init__(self, game: Any, rules: Rules, player: Player) -> None:
        super().__init__(game, [0, 1])
        self._rules, self._name, self._game_text = rules, player.name, str(game)
        self._bots = player.start(), player.start()

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        seat = state.current_player() if player_id is None else player_id
        if state.is_terminal() or state.is_chance_node():
            raise InputError("Nobody bids in this state. Ask only when a prize is showing.")
        if seat not in (0, 1):
            raise InputError("Both players bid in this state. Say which is meant, with player_id 0 or 1.")
        if str(state.get_game()) != self._game_text and (rules := rules_of(state.get_game())) != self._rules:
            raise InputError(f"This policy is for {self._rules}, not {rules}. Make one for that game.")
        view = _view_of(state, self._rules, seat)
        mix = mix_of(self._bots[seat], view, self._name)
        return {card - 1: mix.get(card, 0.0) for card in view.mine}


def _view_of(state: Any, rules: Rules, seat: int) -> View:
    cards = [action + 1 for action in state.history()]
    if rules.order == "random":
        order = tuple(cards[::3])
        del cards[::3]
    else:
        order = deal(rules, Random(0))  # a fixed order leaves nothing to chance
    game = Game(rules, order)
    # In the turn-based game the first player's pending bid is in the history. It has no partner, so it is left out.
    for bids in zip(cards[::2], cards[1::2], strict=False):
        game.play(bids)
    return game.view(seat)


def _state_of(view: View, game: Any, seat: int) -> Any:
    state = game.new_initial_state()
    for played in view.history:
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
        state.apply_action(view.theirs[0] - 1)  # a stand-in for the pending bid, which the second player cannot see
    return state
