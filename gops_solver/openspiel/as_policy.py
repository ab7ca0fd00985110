"""One of our players as an OpenSpiel policy."""

from typing import Any

from gops_solver.analysis.loading import load_player
from gops_solver.game.rules import Rules
from gops_solver.openspiel.extra import Policy
from gops_solver.openspiel.parameters import rules_of
from gops_solver.openspiel.states import SEATS, view_of_state
from gops_solver.players.player import Player, mix_of
from gops_solver.players.registry import PlayerSpec
from gops_solver.support.errors import InputError
from gops_solver.tablebase.cache import CachePath


def to_policy(game: Any, player: PlayerSpec = "equilibrium", cache: CachePath = None) -> Any:
    """One of our players as an OpenSpiel `Policy` for both seats of `game`."""
    rules = rules_of(game)
    return _PlayerPolicy(game, rules, load_player(player, rules, cache))


class _PlayerPolicy(Policy):
    def __init__(self, game: Any, rules: Rules, player: Player) -> None:
        super().__init__(game, list(SEATS))
        self._rules = rules
        self._name = player.name
        self._game_text = str(game)
        self._bots = [player.start() for _ in SEATS]

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        seat = state.current_player() if player_id is None else player_id
        if state.is_terminal() or state.is_chance_node():
            raise InputError("Nobody bids in this state. Ask only when a prize is showing.")
        if seat not in SEATS:
            raise InputError("Both players bid in this state. Say which is meant, with player_id 0 or 1.")
        self._check_game(state.get_game())
        view = view_of_state(state, self._rules, seat)
        mix = mix_of(self._bots[seat], view, self._name)
        return {card - 1: mix.get(card, 0.0) for card in view.mine}

    def _check_game(self, game: Any) -> None:
        if str(game) == self._game_text:  # quicker than reading its parameters
            return
        rules = rules_of(game)
        if rules != self._rules:
            raise InputError(f"This policy is for {self._rules}, not {rules}. Make one for that game.")
