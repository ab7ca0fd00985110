"""The player that needs no table. It reads none either, so it plays alike everywhere."""

from gops_solver.approximate.asking import modelled_strategy, unmodelled
from gops_solver.game.position import with_counted_lead
from gops_solver.game.rules import Rules
from gops_solver.game.view import Bid, Bot, View
from gops_solver.players.player import Player
from gops_solver.support.errors import InputError, NotSolved
from gops_solver.tablebase.approximated import has_model, is_modelled
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.in_play import InPlayWithoutTables


def approximate(rules: Rules, cache: CachePath) -> Player:
    if not has_model(rules):
        raise InputError(
            f"No approximation is shipped for {rules}, only for 13 cards in random order with open bids. "
            "Use equilibrium, which solves the game."
        )

    def start() -> Bot:
        exact = InPlayWithoutTables(rules, cache, jobs=1)

        def bid(view: View) -> Bid:
            if len(view.mine) == 1:
                return view.mine[0]
            position = with_counted_lead(view.position, rules)
            exact.note_hand(len(view.mine))
            if is_modelled(position, rules):
                return modelled_strategy(position, rules).mine
            try:
                return exact.next_strategy(position).mine
            except NotSolved as refusal:
                raise unmodelled(refusal, position, rules) from None

        return bid

    return Player("approximate", start, solves_in_play=True)
