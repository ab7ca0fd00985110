"""OpenSpiel's policies as our players, with their grade in its units, and our players as its policies."""

import inspect
import math
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from gops_solver.analysis.exploit.exploit import exploit
from gops_solver.analysis.loading import load_player
from gops_solver.game.chance import deal
from gops_solver.game.hidden_history import possible_replies
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules, solved_as
from gops_solver.game.view import Bid, Mix, Round, View, seen_rounds
from gops_solver.openspiel import histories
from gops_solver.openspiel.games import SEATS, rules_of, state_after, view_of_state
from gops_solver.players.player import Player
from gops_solver.players.registry import PlayerSpec
from gops_solver.players.user.functions import function_player
from gops_solver.support.errors import GopsError, InputError, quoted
from gops_solver.support.progress import Progress, part_of, silent
from gops_solver.tablebase.cache import CachePath


class MissingOpenSpiel(GopsError, ImportError):
    pass


try:
    import pyspiel
    from open_spiel.python.policy import Policy
except ImportError as error:
    raise MissingOpenSpiel('OpenSpiel is not installed. In the checkout, run: pip install ".[openspiel]"') from error

_RETURN_PER_UNIT = {"win": 1.0, "points": 0.5}  # `point_difference` is half the margin
_CHECKED_GAMES = 200
_SAME_PROBABILITY = 1e-9


def from_policy(
    policy: Any, game: Any = None, *, seat: int = 0, name: str = "openspiel", positional: bool = False
) -> Player:
    """An OpenSpiel policy as one of our players. Wherever it sits with us, it is asked as OpenSpiel's player `seat`.

    `game` is needed only for a policy that does not carry its own. `positional` declares that the policy goes by
    the hands, the prizes and the lead alone, which lets it be graded exactly. With hidden bids it declares only
    that the policy keeps nothing, which is otherwise looked at.
    """
    game = _game_of(policy, game)
    if seat not in SEATS:
        raise InputError(f"There is no seat {quoted(seat)}. Use 0 or 1.")
    its_rules = rules_of(game)

    def mix_after(history: tuple[Round, ...], view: View) -> Mix:
        state = state_after(history, view, game, seat)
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

    # With open bids, only a declared policy can get an exact figure, since any other is shown the history.
    is_table = type(policy).__module__ == pyspiel.__name__  # those written in C++ cannot be looked at
    vars(bid).update(positional=positional or is_table or not its_rules.hidden_bids)
    return replace(function_player(bid, its_rules), name=name)


def nash_conv(policy: Any, game: Any = None, *, progress: Progress = silent) -> float:
    """OpenSpiel's `nash_conv`: what best responses gain against both seats. With open bids, of a positional policy."""
    game = _game_of(policy, game)
    rules = rules_of(game)
    gain = 0.0
    for seat in SEATS:
        player = from_policy(policy, game, seat=seat, positional=True)
        graded = exploit(player, rules, exact=True, decisions=0, progress=part_of(progress, seat, len(SEATS)))
        gain += graded.exploitability
    return gain * _RETURN_PER_UNIT[rules.objective]


def _game_of(policy: Any, game: Any) -> Any:
    game = getattr(policy, "game", None) if game is None else game
    if game is None or not hasattr(policy, "action_probabilities"):
        raise InputError("Give an OpenSpiel policy, and the game too if the policy has no `game` of its own.")
    return game


def _history_with_replies(view: View, rules: Rules) -> tuple[Round, ...]:
    """A state holds both players' bids. Any that give the same outcomes make the same information state."""
    seen = seen_rounds(view)
    replies = possible_replies(seen, rules)
    return tuple(Round(prize, (bid, reply)) for (prize, bid, _), reply in zip(seen, replies, strict=True))


def _history_to_position(view: View, rules: Rules) -> tuple[Round, ...]:
    return histories.history_to(view.position, rules)


def _check_positional(mix_after: Callable[[tuple[Round, ...], View], Mix], rules: Rules) -> None:
    """Refuse a declaration that random games show to be false. They cannot show it to be true."""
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


def to_policy(game: Any, player: PlayerSpec = "equilibrium", cache: CachePath = None) -> Any:
    """One of our players as an OpenSpiel `Policy` for both seats of `game`."""
    rules = rules_of(game)
    return _PlayerPolicy(game, rules, load_player(player, rules, cache))


class _PlayerPolicy(Policy):
    def __init__(self, game: Any, rules: Rules, player: Player) -> None:
        super().__init__(game, list(SEATS))
        self._rules = rules
        self._game_text = str(game)
        player.prepare(None, silent)
        self._bots = [player.start(f"seat {seat}") for seat in SEATS]

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        seat = state.current_player() if player_id is None else player_id
        if state.is_terminal() or state.is_chance_node():
            raise InputError("Nobody bids in this state. Ask only when a prize is showing.")
        if seat not in SEATS:
            raise InputError("Both players bid in this state. Say which is meant, with player_id 0 or 1.")
        self._check_game(state.get_game())
        view = view_of_state(state, self._rules, seat)
        mix = self._bots[seat](view)
        return {card - 1: mix.get(card, 0.0) for card in view.mine}

    def _check_game(self, game: Any) -> None:
        if str(game) == self._game_text:  # quicker than reading its parameters
            return
        rules = rules_of(game)
        if rules != self._rules:
            raise InputError(f"This policy is for {self._rules}, not {rules}. Make one for that game.")
