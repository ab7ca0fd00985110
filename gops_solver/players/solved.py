"""The players that follow a solution: the equilibrium, with open or hidden bids, and its approximation."""

import logging
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from gops_solver.approximate.asking import approximating
from gops_solver.game.arrays import Floats, Positions, by_card, held
from gops_solver.game.cards import Cards, to_mask
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import counted_lead
from gops_solver.game.slots import prize_mask, slot_showing
from gops_solver.game.view import Mix, View, seen_rounds
from gops_solver.game.views import Views
from gops_solver.hidden.solve import equilibrium as hidden_equilibrium
from gops_solver.hidden.strategy import HiddenStrategy
from gops_solver.players.player import GAMES_IN_STEP, SOLVED_GAME, SOLVING_GAME, Bot, Player
from gops_solver.players.reads import equilibrium_reads
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress, silent
from gops_solver.tablebase.approximated import has_model, no_model_text, with_offer
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.probe import Equilibria, Tablebase
from gops_solver.tablebase.solve import UNASKED_SECONDS

_REMEMBERED = 2**14  # answers to single views: openings recur, and so does most of a small game


class SolvedView(NamedTuple):
    """Mixes by a card's place in its hand."""

    mine: list[float]
    theirs: list[float]
    matrix: Floats


class SolvedBot(Bot):
    """Plays what a tablebase answers."""

    def __init__(self, tablebase: Tablebase) -> None:
        self.tablebase = tablebase
        self.reads = equilibrium_reads(tablebase.rules)
        self.games_at_once = tablebase.games_in_step() or GAMES_IN_STEP
        self._last: tuple[Views, Equilibria] | None = None
        self._solved = lru_cache(_REMEMBERED)(partial(_solved, tablebase))

    def mixes(self, views: Views) -> Floats:
        if views.hand_size == 1:  # the last card needs no table
            return held(views.mine, views.rules).astype(float)
        return by_card(self.equilibria(views).mine, views.mine, views.rules)

    def __call__(self, view: View) -> Mix:
        chances = self.solved(view).mine if len(view.mine) > 1 else [1.0]
        return {card: chance for card, chance in zip(view.mine, chances, strict=True) if chance}

    def equilibria(self, views: Views) -> Equilibria:
        """The last answer is kept, since the adjustment for luck asks what the player has just asked."""
        last = self._last
        if last is None or last[0] is not views:
            self._last = last = views, self.tablebase.equilibria(views.positions)
        return last[1]

    def solved(self, view: View) -> SolvedView:
        lead = counted_lead(self.tablebase.rules, view.lead)
        return self._solved(view.mine, view.theirs, view.prizes, view.showing, lead, view.pot)


def _solved(tablebase: Tablebase, mine: Cards, theirs: Cards, prizes: Cards, showing: int, *score: int) -> SolvedView:
    purse = prize_mask(tablebase.rules, prizes), slot_showing(tablebase.rules, prizes, showing)
    columns = np.array([[to_mask(mine), to_mask(theirs), *purse, *score]], np.int64).T
    found = tablebase.equilibria(Positions(*columns))
    return SolvedView(found.mine[0].tolist(), found.theirs[0].tolist(), found.matrices[0])


def equilibrium(rules: Rules, cache: CachePath) -> Player:
    if rules.hidden_bids:
        strategy = partial(solved_strategy, rules, cache)
        return Player("equilibrium", lambda name, seed: HiddenBot(strategy()), strategy, seconds_a_game=SOLVED_GAME)
    tablebase = Tablebase(rules, cache)
    return Player(
        "equilibrium",
        lambda name, seed: SolvedBot(tablebase),
        partial(_require_for_a_player, rules, cache),
        solved_for=rules,
        seconds_a_game=SOLVED_GAME,
    )


def approximate(rules: Rules, cache: CachePath) -> Player:
    """It reads no table, so it plays alike everywhere."""
    if not has_model(rules):
        raise InputError(no_model_text(rules), "Use equilibrium, which solves the game.")
    tablebase = approximating(rules, read_tables=False, jobs=1)
    return Player("approximate", lambda name, seed: SolvedBot(tablebase), seconds_a_game=SOLVING_GAME)


class HiddenBot(Bot):
    """Plays a strategy for hidden bids."""

    def __init__(self, strategy: HiddenStrategy) -> None:
        self._strategy = strategy

    def mixes(self, views: Views) -> Floats:
        return self._strategy.mixes(views)

    def __call__(self, view: View) -> Mix:
        mix = self._strategy.mix(seen_rounds(view), view.showing)
        return {card: chance for card, chance in mix.items() if chance}


def solved_strategy(
    rules: Rules,
    cache: CachePath,
    jobs: int | None = None,
    progress: Progress = silent,
    max_seconds: float = UNASKED_SECONDS,
) -> HiddenStrategy:
    """A missing one is solved and stored first, unless that is estimated to take more than `max_seconds`."""
    return hidden_equilibrium(rules, cache, max_seconds=max_seconds, jobs=jobs, progress=_announcing(rules, progress))


def require_table(rules: Rules, cache: CachePath, jobs: int | None, progress: Progress) -> None:
    Tablebase(rules, cache, jobs=jobs, progress=_announcing(rules, progress)).require()


def _require_for_a_player(rules: Rules, cache: CachePath, jobs: int | None, progress: Progress) -> None:
    try:
        require_table(rules, cache, jobs, progress)
    except InputError as error:  # it takes too long, or does not fit this machine
        if not has_model(rules):
            raise
        raise type(error)(error.cause, with_offer(error.remedy, "the player `approximate`")) from None


def _announcing(rules: Rules, progress: Progress) -> Progress:
    """The callback for a solve that nobody asked for. It says so when the work begins."""
    announced = False

    def report(done: float, total: float) -> None:
        nonlocal announced
        if not announced:
            logging.getLogger(__name__).info(f"Solving the game of {rules} first.")
            announced = True
        progress(done, total)

    return report
