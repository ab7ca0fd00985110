"""Exact results with hidden bids: the best response to a player, and what two players score against each other."""

from dataclasses import replace

from gops_solver.analysis.hidden_bids.asking import policy_of
from gops_solver.game.rules import Rules
from gops_solver.hidden.response import Reply, best_reply, expected_payoff, result_chances
from gops_solver.hidden.strategy import HiddenStrategy
from gops_solver.players.hidden_equilibrium import follower
from gops_solver.players.needs import prepare_players
from gops_solver.players.player import Player
from gops_solver.players.registry import BEST_RESPONSE
from gops_solver.support.progress import Progress, part_of, silent


def reply_to(player: Player, rules: Rules, jobs: int | None, progress: Progress) -> Reply:
    with policy_of(player, rules) as policy:
        return best_reply(policy, rules, jobs, progress)


def margin_and_chances(
    first: Player, second: Player, rules: Rules, jobs: int | None, progress: Progress
) -> tuple[float, dict[int, float]]:
    """The first player's expected margin, and its chance of each result.

    The objectives here say only what is added up: the players keep to their own rules.
    """
    with policy_of(first, rules) as one, policy_of(second, rules) as other:
        # The margin needs the larger tree, so a game that is too large is refused before any work.
        margin = expected_payoff(one, other, replace(rules, objective="points"), jobs, part_of(progress, 0, 2))
        chances = result_chances(one, other, replace(rules, objective="win"), jobs, part_of(progress, 1, 2))
    return margin, chances


def hidden_responder(target: Player, rules: Rules) -> Player:
    """The best response as a player. Once it is worked out, it has no more need of its target."""
    worked_out: HiddenStrategy | None = None

    def strategy(progress: Progress = silent) -> HiddenStrategy:
        nonlocal worked_out
        if worked_out is None:
            prepare_players([target], progress)  # it may be a best response itself
            worked_out = reply_to(target, rules, None, progress).strategy
        return worked_out

    return Player(
        BEST_RESPONSE + target.name,
        lambda: follower(strategy()),
        path=target.path,
        target=target,
        prepare=strategy,
        strategy=strategy,
    )
