"""A bridge to OpenSpiel's `goofspiel`: our players as its policies, and its policies as our players.

There an action is the card less one, ties are discarded, and the last round plays itself. A state's history is,
for each round, the prize (in random order only) and then the two bids, in the turn-based game too.
"""

import inspect
import math
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from gops_solver.analysis.exploit.exploitability import exploit
from gops_solver.analysis.loading import load_player
from gops_solver.errors import GopsError, InputError, quoted
from gops_solver.game.chance import deal
from gops_solver.game.hidden_history import possible_replies
from gops_solver.game.hidden_view import seen_rounds
from gops_solver.game.referee import Game
from gops_solver.game.rules import Objective, Rules, solved_as
from gops_solver.game.view import Bid, Round, View
from gops_solver.players import histories
from gops_solver.players.player import Mix, Player, mix_of
from gops_solver.players.registry import PlayerSpec
from gops_solver.progress import Progress, part_of, silent
from gops_solver.tablebase.cache import CachePath


class MissingOpenSpiel(GopsError, ImportError):
    pass


try:
    import pyspiel
    from open_spiel.python.policy import Policy
except ImportError as error:
    raise MissingOpenSpiel('OpenSpiel is not installed. In the checkout, run: pip install ".[openspiel]"') from error

__all__ = ["from_policy", "nash_conv", "rules_of", "to_policy"]

_OBJECTIVES: dict[str, Objective] = {"win_loss": "win", "point_difference": "points"}
_RETURN_A_UNIT = {"win": 1.0, "points": 0.5}  # `point_difference` is half the margin
_EVERY_TURN = -1
_SEATS = 0, 1
_CHECKED_GAMES = 200
_SAME_PROBABILITY = 1e-9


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


def to_policy(game: Any, player: PlayerSpec = "equilibrium", cache: CachePath = None) -> Any:
    """One of our players as an OpenSpiel `Policy` for both seats of `game`."""
    rules = rules_of(game)
    return _PlayerPolicy(game, rules, load_player(player, rules, cache))


def from_policy(
    policy: Any, game: Any = None, *, seat: int = 0, name: str = "openspiel", positional: bool = False
) -> Player:
    """An OpenSpiel policy as one of our players. Wherever it sits with us, it is asked as OpenSpiel's player `seat`.

    `game` is needed only for a policy that does not carry its own. `positional` declares that the policy goes by
    the hands, the prizes and the lead alone, which lets it be graded exactly. With hidden bids any policy can be.
    """
    game = _game_of(policy, game)
    if seat not in _SEATS:
        raise InputError(f"There is no seat {quoted(seat)}. Use 0 or 1.")
    its_rules = rules_of(game)

    def mix_after(history: tuple[Round, ...], view: View) -> Mix:
        state = _state_of(history, view, game, seat)
        return {action + 1: chance for action, chance in _probabilities(policy, state, seat).items()}

    made_up_history = None
    if its_rules.hidden_bids:
        made_up_history = _history_with_replies
    elif positional:
        made_up_history = _history_to_position
        _check_positional(mix_after, its_rules)

    def bid(view: View) -> Bid:
        if len(view.hands) != 2 or not _played_alike(view.rules, its_rules):
            raise InputError(f"It is a policy for two players and {its_rules}. Play it under `rules_of(game)`.")
        if len(view.mine) == 1:
            return view.mine[0]
        return mix_after(made_up_history(view, its_rules) if made_up_history else view.history, view)

    return Player(name, lambda: bid, is_user_code=True)


def _history_with_replies(view: View, rules: Rules) -> tuple[Round, ...]:
    """A state holds both players' bids. Any that give the same outcomes make the same information state."""
    seen = seen_rounds(view)
    replies = possible_replies(seen, rules)
    return tuple(Round(prize, (bid, reply)) for (prize, bid, _), reply in zip(seen, replies, strict=True))


def _history_to_position(view: View, rules: Rules) -> tuple[Round, ...]:
    return histories.history_to(view.position, rules)


def nash_conv(policy: Any, game: Any = None, *, progress: Progress = silent) -> float:
    """OpenSpiel's `nash_conv`: what best responses gain against both seats. With open bids, of a positional policy."""
    game = _game_of(policy, game)
    rules = rules_of(game)
    gain = 0.0
    for seat in _SEATS:
        player = from_policy(policy, game, seat=seat, positional=True)
        graded = exploit(player, rules, exact=True, decisions=0, progress=part_of(progress, seat, len(_SEATS)))
        gain += graded.exploitability
    return gain * _RETURN_A_UNIT[rules.objective]


def _game_of(policy: Any, game: Any) -> Any:
    game = getattr(policy, "game", None) if game is None else game
    if game is None or not hasattr(policy, "action_probabilities"):
        raise InputError("Give an OpenSpiel policy, and the game too if the policy has no `game` of its own.")
    return game


def _check_positional(mix_after: Callable[[tuple[Round, ...], View], Mix], rules: Rules) -> None:
    """In random games, the policy must answer the true history as it does the one that stands in for it."""
    if rules.cards > histories.MAX_CARDS:
        raise InputError(
            f"A policy is graded by position up to {histories.MAX_CARDS} cards, and this game has {rules.cards}.",
            "Use `from_policy` without `positional`, for a sampled bound.",
        )
    chance = Random(0)
    for _ in range(_CHECKED_GAMES):
        game = Game(rules, deal(rules, chance))
        while len((view := game.view(0)).mine) > 1:
            true_mix = mix_after(view.history, view)
            other_mix = mix_after(histories.history_to(view.position, rules), view)
            pairs = ((true_mix.get(card, 0), other_mix.get(card, 0)) for card in view.mine)
            if not all(math.isclose(*pair, abs_tol=_SAME_PROBABILITY) for pair in pairs):
                raise InputError(
                    f"The policy is not positional: two games that reach one position ({view.position}) get two "
                    "mixes. It may read the order of the rounds, or both scores and not just their difference.",
                    "Use `from_policy` without `positional`, for a sampled bound.",
                )
            game.play((chance.choice(view.mine), chance.choice(view.theirs)))


def _played_alike(ours: Rules, its: Rules) -> bool:
    """The objectives may differ: that changes how one plays, not what can happen."""
    return solved_as(replace(ours, objective=its.objective)) == solved_as(its)


def _probabilities(policy: Any, state: Any, seat: int) -> Any:
    """Written in C++, `action_probabilities` takes no seat. `get_state_policy` does, in the base class alone."""
    method = getattr(policy.action_probabilities, "__func__", None)
    if isinstance(policy, pyspiel.Policy) and inspect.isbuiltin(method):
        return dict(pyspiel.Policy.get_state_policy(policy, state, seat))
    return policy.action_probabilities(state, seat)


class _PlayerPolicy(Policy):
    def __init__(self, game: Any, rules: Rules, player: Player) -> None:
        super().__init__(game, [0, 1])
        self._rules = rules
        self._name = player.name
        self._game_text = str(game)
        self._bots = [player.start() for _ in range(2)]

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        seat = state.current_player() if player_id is None else player_id
        if state.is_terminal() or state.is_chance_node():
            raise InputError("Nobody bids in this state. Ask only when a prize is showing.")
        if seat not in (0, 1):
            raise InputError("Both players bid in this state. Say which is meant, with player_id 0 or 1.")
        self._check_game(state.get_game())
        view = _view_of(state, self._rules, seat)
        mix = mix_of(self._bots[seat], view, self._name)
        return {card - 1: mix.get(card, 0.0) for card in view.mine}

    def _check_game(self, game: Any) -> None:
        if str(game) == self._game_text:  # quicker than reading its parameters
            return
        rules = rules_of(game)
        if rules != self._rules:
            raise InputError(f"This policy is for {self._rules}, not {rules}. Make one for that game.")


def _view_of(state: Any, rules: Rules, seat: int) -> View:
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


def _state_of(history: tuple[Round, ...], view: View, game: Any, seat: int) -> Any:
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
