"""Good bids against a known player where the exact ones are out of reach. They never see its pending bid."""

import numpy as np

from gops_solver.game import scoring
from gops_solver.game.rules import can_show
from gops_solver.game.view import View, next_views, their_view
from gops_solver.players.player import Mix
from gops_solver.tablebase.answers import Strategy
from gops_solver.walk.groups import Floats
from gops_solver.walk.studied import StudiedPlayer

_BALANCING_PASSES = 8
_DOUBT = 0.005  # they may have to bid any card, once those that they prefer are gone
_LEAST_DIVISOR = 1e-12


def their_mix(view: View, studied: StudiedPlayer) -> Mix:
    """What the studied player bids from the other seat."""
    return studied.mix(their_view(view, view.showing))


def expected_swing(view: View, bid: int, mix: Mix) -> float:
    """What my bid adds to my lead in this round, on average, against their mix."""
    stake: int = scoring.at_stake(view.rules, view.showing, view.pot)
    mean_outcome: float = sum([chance * scoring.outcome_of(bid, reply) for reply, chance in mix.items()])
    return stake * mean_outcome


def gains_over_value(strategy: Strategy, mix: Mix) -> dict[int, float]:
    """What each of my bids gains over the position's value, against their mix now and the equilibrium after it."""
    bid_values = strategy.matrix @ [mix.get(card, 0.0) for card in strategy.position.theirs]
    return dict(zip(strategy.position.mine, (bid_values - strategy.value).tolist(), strict=True))


def searched_bid(view: View, studied: StudiedPlayer) -> int:
    """My best card, by trying every way that the game can go on. It is for the last few rounds."""
    return _search(view, studied)[1]


def _search(view: View, studied: StudiedPlayer) -> tuple[float, int]:
    """The expected payoff of my best card, and that card."""
    if len(view.mine) == 1:
        outcome = scoring.outcome_of(view.mine[0], view.theirs[0])
        swing, _ = scoring.settle_duel(view.rules, outcome, view.showing, view.pot)
        return scoring.payoff(view.rules, view.lead + swing), view.mine[0]

    def value_after(bid: int, reply: int) -> float:
        values = [_search(later, studied)[0] for later in next_views(view, bid, reply)]
        return sum(values) / len(values)

    mix = their_mix(view, studied)
    bid_values = [sum([chance * value_after(bid, reply) for reply, chance in mix.items()]) for bid in view.mine]
    return max(zip(bid_values, view.mine, strict=True))


def planned_bid(view: View, studied: StudiedPlayer) -> int:
    """Share my cards out among the prizes for the best margin, and bid the one that falls to the prize showing."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and most exact results never need it

    now = view.prizes.index(view.showing)
    pots = np.zeros(len(view.prizes), int)
    pots[now] = view.pot
    stakes = scoring.at_stake(view.rules, np.array(view.prizes), pots)
    outcomes = scoring.outcome_of(np.array(view.mine)[:, None], np.array(view.theirs))
    swings = stakes[:, None] * (_guess_their_bids(view, studied) @ outcomes.T)
    _, card_for_prize = linear_sum_assignment(swings, maximize=True)
    return view.mine[int(card_for_prize[now])]


def _guess_their_bids(view: View, studied: StudiedPlayer) -> Floats:
    """For each prize left and each of their cards, the chance that they bid it there.

    Their mix for the prize showing is known. Those for the others are scaled in turn by card and by prize, since each
    card is bid once and each prize gets one.
    """
    mixes = _mixes_by_prize(view, studied)
    guess = np.array([[mixes[prize].get(card, 0.0) for card in view.theirs] for prize in view.prizes])
    now = view.prizes.index(view.showing)
    known = guess[now].copy()
    kept_for_later = (1 - known).clip(0)
    guess += _DOUBT
    for _ in range(_BALANCING_PASSES):
        guess[now] = 0
        guess *= kept_for_later / guess.sum(axis=0).clip(_LEAST_DIVISOR)
        guess[now] = known
        guess /= guess.sum(axis=1, keepdims=True)
    return guess


def _mixes_by_prize(view: View, studied: StudiedPlayer) -> dict[int, Mix]:
    """What they would bid on each prize if it showed now; in a fixed order, along their likeliest line of play."""
    mixes: dict[int, Mix] = {}
    while True:
        showable = can_show(view.rules, view.prizes)
        answers = studied.mixes([their_view(view, prize) for prize in showable])
        mixes.update(zip(showable, answers, strict=True))
        if mixes.keys() >= set(view.prizes):
            return mixes
        mix = mixes[view.showing]
        reply = max(mix, key=mix.__getitem__)
        bid = view.mine[view.theirs.index(reply)]  # my card of the same place in the hand
        view = next_views(view, bid, reply)[0]
