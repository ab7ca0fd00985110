"""Good bids against a known player where the exact ones are out of reach. They never see its pending bid."""

from collections.abc import Callable

import numpy as np

from gops_solver.game import scoring
from gops_solver.game.arrays import Floats, Ints, at_stake, by_place, card_masks, cards_in, held
from gops_solver.game.games import at_places
from gops_solver.game.rules import Rules, can_show
from gops_solver.game.views import Views
from gops_solver.players.player import Bot
from gops_solver.tablebase.probe import Equilibria, Tablebase
from gops_solver.walk.fitted import FittedTable
from gops_solver.walk.study import Study, slices

Reply = Callable[[Views], Ints]
"""My card in each game."""

_SEARCHED_ROUNDS = 3
_SEARCHED_DECK = 4
_SEARCHED_AT_ONCE = 256  # games, each of which has up to 3,456 endings

_DECIMALS = 9  # so that rounding does not choose among bids that are equally good

_BALANCING_PASSES = 8
_DOUBT = 0.005  # they may have to bid any card, once those that they prefer are gone
_LEAST_DIVISOR = 1e-12


def planned_bids(views: Views, target: Bot) -> Ints:
    """The reply that needs no table: a plan for the prizes left, and a full search of the last rounds."""
    if views.hand_size > _SEARCHED_ROUNDS and views.rules.cards > _SEARCHED_DECK:
        return _best_cards(views, _planned_places(views, target))
    values = [_searched_values(views.take(part), target) for part in slices(len(views), _SEARCHED_AT_ONCE)]
    return _best_cards(views, np.concatenate(values).round(_DECIMALS).argmax(axis=1))


def bids_by_table(views: Views, target: Bot, tablebase: Tablebase) -> Ints:
    """The reply that takes every slip and risks nothing: the most solved value in each round."""
    if views.hand_size <= _SEARCHED_ROUNDS:
        return planned_bids(views, target)
    gains = gains_over_value(tablebase.equilibria(views.positions), their_mixes(views, target))
    return _best_cards(views, gains.argmax(axis=1))


class LearningReply:
    """For a player that may not be asked anything: it plans against a table that is fitted to the bids so far."""

    def __init__(self, rules: Rules) -> None:
        self._table = FittedTable(rules)

    def __call__(self, views: Views) -> Ints:
        if views.history:
            prizes, (_, bids), _ = views.history[-1]
            cards = card_masks(bids)
            self._table.learn(prizes, views.theirs | cards, held(cards, views.rules).astype(float))
        return planned_bids(views, self._table)


def their_mixes(views: Views, target: Bot, *, is_ahead: bool = False) -> Floats:
    """What the target bids from the other seat, by a card's place in its hand."""
    ask = target.guesses if is_ahead and isinstance(target, Study) else target.mixes
    return by_place(ask(views.seen_from(1)), views.theirs, views.rules)


def gains_over_value(solved: Equilibria, theirs: Floats) -> Floats:
    """What each of my bids gains over the position's value, against their mix now and the equilibrium after it."""
    gains: Floats = np.einsum("gbr,gr->gb", solved.matrices, theirs) - solved.values[:, None]
    return gains


def _best_cards(views: Views, places: Ints) -> Ints:
    return at_places(cards_in(views.mine, views.rules), places).astype(np.int64)


def _searched_values(views: Views, target: Bot, *, is_ahead: bool = False) -> Floats:
    """The expected payoff of each of my cards, by trying every way that the games can go on."""
    rules = views.rules
    size = views.hand_size
    theirs = their_mixes(views, target, is_ahead=is_ahead) if size > 1 else np.ones((len(views), 1))
    games, bids, replies = np.nonzero(np.broadcast_to(theirs[:, None, :], (len(views), size, size)))
    cards = cards_in(views.mine, rules)[games, bids], cards_in(views.theirs, rules)[games, replies]
    later = views.take(games).after([card.astype(np.int64) for card in cards])
    if size == 1:
        values = scoring.payoff(rules, later.lead)
    else:
        by_prize = _searched_values(later.with_each_prize(), target, is_ahead=True).max(axis=1)
        values = by_prize.reshape(len(later), -1).mean(axis=1)
    sums = np.bincount(games * size + bids, values * theirs[games, replies], len(views) * size)
    return sums.reshape(len(views), size).astype(float)


def _planned_places(views: Views, target: Bot) -> Ints:
    """Share my cards out among the prizes for the best margin, and bid the one that falls to the prize showing."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and most exact results never need it

    rules = views.rules
    prizes = cards_in(views.prizes, rules)
    is_showing = prizes == views.showing[:, None]
    stakes = abs(at_stake(rules, prizes, views.pot[:, None] * is_showing))
    outcomes = scoring.outcome_of(cards_in(views.mine, rules)[:, None, :], cards_in(views.theirs, rules)[:, :, None])
    swings = stakes[:, :, None] * (_guess_their_bids(views, target, is_showing) @ outcomes)
    card_for_prize = np.array([linear_sum_assignment(game, maximize=True)[1] for game in swings])
    places: Ints = card_for_prize[is_showing]
    return places


def _guess_their_bids(views: Views, target: Bot, is_showing: np.ndarray) -> Floats:
    """By game, prize left and card of theirs, the chance that they bid it there.

    Their mix for the prize showing is known. Those for the others are scaled in turn by card and by prize, since each
    card is bid once and each prize gets one.
    """
    known = their_mixes(views, target)
    guess = _mixes_by_prize(views, target)
    kept_for_later = (1 - known).clip(0)[:, None, :]
    guess += _DOUBT
    guess[is_showing] = 0
    for _ in range(_BALANCING_PASSES):
        guess *= kept_for_later / np.maximum(guess.sum(axis=1, keepdims=True), _LEAST_DIVISOR)
        guess /= np.maximum(guess.sum(axis=2, keepdims=True), _LEAST_DIVISOR)
    guess[is_showing] = known
    return guess


def _mixes_by_prize(views: Views, target: Bot) -> Floats:
    """What they would bid on each prize if it showed now; in a fixed order, along their likeliest line of play."""
    rules = views.rules
    size = views.hand_size
    if can_show(rules, rules.deck) == rules.deck:
        return their_mixes(views.with_each_prize(), target, is_ahead=True).reshape(len(views), size, size)
    by_prize_and_card = np.zeros((len(views), rules.cards, rules.cards))
    line = views
    for left in range(size, 0, -1):
        mixes = target.mixes(line.seen_from(1))
        by_prize_and_card[np.arange(len(views)), line.showing - 1] = mixes
        if left > 1:
            places = by_place(mixes, line.theirs, rules).argmax(axis=1)  # I bid my card of the same place in the hand
            bids = [at_places(cards_in(hand, rules), places).astype(np.int64) for hand in line.hands]
            line = line.after(bids).with_each_prize()
    is_open = held(views.prizes, rules)[:, :, None] & held(views.theirs, rules)[:, None, :]
    return by_prize_and_card[is_open].reshape(len(views), size, size)
