"""Exact results with hidden bids: the best response to a player, and what two players score against each other."""

from dataclasses import replace

from gops_solver.game.arrays import Floats
from gops_solver.game.rules import Rules
from gops_solver.game.views import Views
from gops_solver.hidden.response import Reply, best_reply, expected_payoff, result_chances
from gops_solver.hidden.strategy import HiddenStrategy, strategy_of
from gops_solver.players.player import SOLVED_GAME, Player
from gops_solver.players.registry import BEST_RESPONSE
from gops_solver.players.solved import HiddenBot
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress, part_of, silent
from gops_solver.support.remedies import Command, Phrase
from gops_solver.walk.study import NotExact, Study


def _whole_strategy(study: Study, rules: Rules, progress: Progress) -> HiddenStrategy:
    """Its mix wherever its own play comes. The rules say only which games are decided: it keeps to its own."""

    def mixes(views: Views) -> Floats:
        found = study.mixes(replace(views, rules=study.rules))
        study.check_steady()
        return found

    strategy = strategy_of(mixes, rules, progress)
    study.change()
    study.check_steady()
    return strategy


def reply_to(player: Player, rules: Rules, jobs: int | None, progress: Progress) -> Reply:
    try:
        with Study(player, rules) as study:
            strategy = _whole_strategy(study, rules, progress)
    except NotExact as reason:
        remedy = Phrase("With hidden bids there is no sampled bound, so measure it with {}.", Command("match"))
        raise InputError(Phrase("No exact result: {}.", reason), remedy) from None
    return best_reply(strategy, jobs, progress)


def margin_and_chances(
    one: Study, other: Study, jobs: int | None, progress: Progress
) -> tuple[float, dict[int, float]]:
    """The first player's expected margin, and its chance of each result."""

    def strategies(rules: Rules, first_part: int) -> tuple[HiddenStrategy, HiddenStrategy]:
        mine = _whole_strategy(one, rules, part_of(progress, first_part, 4))
        return mine, _whole_strategy(other, rules, part_of(progress, first_part + 1, 4))

    # The margin needs the larger tree, so a game that is too large is refused before any work.
    margin = expected_payoff(*strategies(replace(one.rules, objective="points"), 0), jobs, part_of(progress, 1, 4))
    return margin, result_chances(*strategies(replace(one.rules, objective="win"), 2), jobs, part_of(progress, 3, 4))


def hidden_responder(target: Player, rules: Rules) -> Player:
    """The best response as a player. Once it is worked out, it has no more need of its target."""
    worked_out: HiddenStrategy | None = None

    def strategy(jobs: int | None, progress: Progress) -> HiddenStrategy:
        nonlocal worked_out
        if worked_out is None:
            target.prepare(jobs, progress)
            worked_out = reply_to(target, rules, jobs, progress).strategy
        return worked_out

    name = BEST_RESPONSE + target.name
    return Player(
        name,
        lambda name, seed: HiddenBot(strategy(None, silent)),
        strategy,
        path=target.path,
        seconds_a_game=SOLVED_GAME,
    )
