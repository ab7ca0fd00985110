"""Good replies to a known player where the exact one is out of reach. They never see its pending bid."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import linear_sum_assignment

from gops_solver.game.cards import without
from gops_solver.game.rules import can_show
from gops_solver.game.scoring import payoff, settle
from gops_solver.game.view import Round, View
from gops_solver.players.player import Mix
from gops_solver.tablebase.answers import Strategy
from gops_solver.walk.studied import Subject

_BALANCING_PASSES = 8
_DOUBT = 0.005  # they may have to bid any card, once those that they prefer are gone


def their_mix(view: View, subject: Subject, showing: int) -> Mix:
    """What the subject would bid from the other seat, if that prize were showing."""
    return subject.mix(_their_view(view, showing))


def _their_view(view: View, showing: int) -> View:
    history = tuple([Round(played.prize, played.bids[::-1]) for played in view.history])
    return View(view.rules, view.hands[::-1], view.prizes, showing, view.scores[::-1], view.pot, history)


def next_views(view: View, mine: int, theirs: int) -> Iterator[View]:
    """The views that these bids can lead to, each as likely as the others."""
    gains, pot = settle(view.rules, (mine, theirs), view.showing, view.pot)
    hands, prizes = (without(view.mine, mine), without(view.theirs, theirs)), without(view.prizes, view.showing)
    scores = view.scores[0] + gains[0], view.scores[1] + gains[1]
    history = (*view.history, Round(view.showing, (mine, theirs)))
    return (View(view.rules, hands, prizes, prize, scores, pot, history) for prize in can_show(view.rules, prizes))


def expected_swing(view: View, bid: int, mix: Mix) -> float:
    """What the bid adds to my lead in this round."""
    return (view.showing + view.pot) * sum(p * ((bid > card) - (bid < card)) for card, p in mix.items())


def searched_bid(view: View, subject: Subject) -> tuple[float, int]:
    """The game's value and my best card, by trying every way that the game can go on. For the last few rounds."""
    if len(view.mine) == 1:
        return payoff(view.rules, view.lead + expected_swing(view, view.mine[0], {view.theirs[0]: 1})), view.mine[0]

    def worth(bid: int, reply: int) -> float:
        values = [searched_bid(following, subject)[0] for following in next_views(view, bid, reply)]
        return sum(values) / len(values)

    mix = their_mix(view, subject, view.showing)
    return max((sum(chance * worth(bid, reply) for reply, chance in mix.items()), bid) for bid in view.mine)


def planned_bid(view: View, subject: Subject) -> int:
    """Share my cards out among the prizes for the best margin, and bid the one that falls to the prize showing."""
    now = view.prizes.index(view.showing)
    mixes = _mixes_by_prize(view, subject)
    guess = np.array([[mixes[prize].get(card, 0.0) for card in view.theirs] for prize in view.prizes])
    certain = guess[now].copy()
    guess += _DOUBT
    for _ in range(_BALANCING_PASSES):  # each of their cards is bid once, and each prize gets one
        guess[now] = 0
        guess *= (1 - certain).clip(0) / guess.sum(axis=0).clip(1e-12)
        guess[now] = certain
        guess /= guess.sum(axis=1, keepdims=True)
    stakes = np.array(view.prizes, float)
    stakes[now] += view.pot
    gains = stakes[:, None] * (guess @ np.sign(np.subtract.outer(view.mine, view.theirs)).T)
    return view.mine[int(linear_sum_assignment(gains, maximize=True)[1][now])]


def _mixes_by_prize(view: View, subject: Subject) -> dict[int, Mix]:
    """What they would bid on each prize if it showed now; in a fixed order, along their likeliest line of play."""
    mixes: dict[int, Mix] = {}
    while True:
        prizes = can_show(view.rules, view.prizes)
        mixes.update(zip(prizes, subject.mixes([_their_view(view, prize) for prize in prizes]), strict=True))
        if mixes.keys() >= set(view.prizes):
            return mixes
        likeliest = max(mixes[view.showing], key=mixes[view.showing].__getitem__)
        view = next(next_views(view, view.mine[view.theirs.index(likeliest)], likeliest))


def edges(strategy: Strategy, mix: Mix) -> dict[int, float]:
    """What each of my bids gains over the position's value, against this mix now and the equilibrium after it."""
    worth = strategy.matrix @ [mix.get(card, 0.0) for card in strategy.position.theirs]
    return dict(zip(strategy.position.mine, (worth - strategy.value).tolist(), strict=True))
