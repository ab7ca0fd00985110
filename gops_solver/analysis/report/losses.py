"""Where a player loses: the rounds of its games, priced by the solved values.

A game's solved value starts at 0 and ends at its result, so what the player's mixes give away round by round adds up
to what it loses, without the luck. Against the equilibrium that is the cost of its bad cards, as a review counts it.
Against a reply that knows the player, it is all that can be taken from it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, get_args

import numpy as np

from gops_solver.analysis.review.grading import card_costs
from gops_solver.analysis.review.habits import Direction
from gops_solver.game.arrays import Floats, Ints, by_place, cards_in, prizes_at
from gops_solver.game.cards import Cards
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules
from gops_solver.game.views import Views
from gops_solver.matrix.games import TIE
from gops_solver.players.player import as_mix
from gops_solver.players.playing import PlayedRound
from gops_solver.support.statistics import Average, average, sums_in
from gops_solver.tablebase.probe import Equilibria, Tablebase

AskAgain = Callable[[Views], Floats]
"""Estimates the mixes of a bot that draws its own cards, since its games show only what it drew."""

_UNIT = 10**9  # averages are taken of whole numbers
_PARTS = 3  # low, middle and high prizes; early, middle and late rounds
_OUTWEIGHS = 0.6  # of what the prizes of a band cost together
_CANDIDATES = 64  # games in which an example is looked for


@dataclass(frozen=True)
class Share:
    """What is lost a game on a prize, or in some rounds. A reply may give a little to take more later."""

    numbers: Cards
    """The prize by its value, or the rounds from 1."""
    bad_cards: Average
    to_the_reply: Average | None
    lean: Average | None
    """By how many ranks its mean bid lies above that of the equilibrium in its place, in games still open."""


@dataclass(frozen=True)
class BadCards:
    """A review's habit: bids for these prizes above every card of the equilibrium's mix, below, or in its gaps."""

    prizes: Cards
    direction: Direction
    cost: Average
    rounds: Cards
    """The third of the game in which it costs most."""
    cost_in_those_rounds: Average


@dataclass(frozen=True)
class Example:
    """A position of a game against the reply, from the player's side."""

    round: int
    position: Position
    mix: dict[int, float]
    mix_is_estimate: bool
    """A bot that draws its own card is asked several times."""
    equilibrium: dict[int, float]
    reply: int
    loss: float
    """How far the solved value falls, on average, when the mix meets the reply's card."""
    bad_cards: float
    """The part of the loss that the equilibrium's mix would have taken too."""


@dataclass(frozen=True)
class Losses:
    by_prize: tuple[Share, ...]
    by_round: tuple[Share, ...]
    by_stage: tuple[Share, ...]
    """The early, middle and late rounds."""
    habits: tuple[BadCards, ...]
    """The costliest first. Together they are all its bad cards."""
    likeliest_card: tuple[Average, Average] | None
    """The mean chance of the likeliest card of its mix, and of the equilibrium's in its place, in games still open."""
    examples: tuple[Example, ...]


class _Priced(NamedTuple):
    """An entry for each game, or for each round and game. What says nothing in a decided game is NaN there."""

    prizes: Ints
    too_high: Floats
    too_low: Floats
    between: Floats
    loss: Floats
    lean: Floats
    likeliest: Floats
    equilibrium_likeliest: Floats

    @property
    def bad_cards(self) -> Floats:
        return self.too_high + self.too_low + self.between


class Pricer:
    """Is shown the rounds of games in which the player has the first seat. The last round offers no choice.

    It asks from the opponent's seat, as the equilibrium has just done, so that no ending is solved twice.
    """

    def __init__(self, tablebase: Tablebase) -> None:
        self.typical_error = 0.0
        """The largest of any approximate round."""
        self._tablebase = tablebase
        self._blocks: dict[int, list[_Priced]] = defaultdict(list)
        self._first_block: dict[int, tuple[PlayedRound, Equilibria]] = {}

    def __call__(self, played: PlayedRound) -> None:
        games = played.games
        if games.hand_size == 1:
            return
        number = len(games.history) + 1
        solved = self._tablebase.equilibria(played.views[1].positions, max_seconds=np.inf)  # the time was checked first
        self.typical_error = max(self.typical_error, float((solved.errors * solved.approximate).max()))
        self._blocks[number].append(_priced(played, played.mixes[0], solved))
        self._first_block.setdefault(number, (played, solved))

    @property
    def games(self) -> int:
        return sum(len(block.prizes) for block in self._blocks.get(1, ()))

    def rounds(self) -> _Priced:
        by_round = [map(np.concatenate, zip(*blocks, strict=True)) for blocks in self._blocks.values()]
        return _Priced(*map(np.array, zip(*by_round, strict=True)))

    def example(self, number: int, ask_again: AskAgain | None, prizes_shown: list[int]) -> Example | None:
        """Of that round in the first games, the position where the mix loses most. Its prize joins `prizes_shown`."""
        played, solved = self._first_block[number]
        mixes = played.mixes[0].copy()
        if ask_again:
            mixes[:_CANDIDATES] = ask_again(played.views[0].take(slice(_CANDIDATES)))
        priced = _priced(played, mixes, solved)
        losses = priced.loss * ~np.isin(priced.prizes, prizes_shown)
        row = int(losses[:_CANDIDATES].argmax())
        if losses[row] <= max(2 * solved.errors[row], TIE):  # a difference has both errors
            return None
        prizes_shown.append(priced.prizes[row])
        position = played.games.at(row).position
        return Example(
            round=number,
            position=position,
            mix=as_mix(mixes[row].tolist()),
            mix_is_estimate=ask_again is not None,
            equilibrium=dict(zip(position.mine, solved.theirs[row].tolist(), strict=True)),
            reply=int(played.bids[1][row]),
            loss=float(priced.loss[row]),
            bad_cards=float(priced.bad_cards[row]),
        )


def _priced(played: PlayedRound, mixes: Floats, solved: Equilibria) -> _Priced:
    games = played.games
    mine = by_place(mixes, games.mine, games.rules)
    theirs = by_place(played.mixes[1], games.theirs, games.rules)
    equilibrium = solved.theirs
    costs = mine * card_costs(solved)[1]
    is_above = equilibrium[:, ::-1].cumsum(axis=1)[:, ::-1] == 0
    is_below = equilibrium.cumsum(axis=1) == 0
    if_open = np.where(np.ptp(solved.matrices, axis=(1, 2)) > TIE, 1, np.nan)
    return _Priced(
        prizes=prizes_at(games.rules, games.showing),
        too_high=(costs * is_above).sum(axis=1),
        too_low=(costs * is_below).sum(axis=1),
        between=(costs * ~(is_above | is_below)).sum(axis=1),
        loss=np.einsum("gr,grb,gb->g", theirs, solved.matrices, mine) - solved.values,
        lean=((mine - equilibrium) * cards_in(games.mine, games.rules)).sum(axis=1) * if_open,
        likeliest=mine.max(axis=1) * if_open,
        equilibrium_likeliest=equilibrium.max(axis=1) * if_open,
    )


def bad_cards_of(against_equilibrium: Pricer) -> Average:
    return _a_game(against_equilibrium.rounds().bad_cards)


def losses_of(
    rules: Rules, against_equilibrium: Pricer, against_reply: Pricer | None, ask_again: AskAgain | None, may_draw: bool
) -> Losses:
    fair = against_equilibrium.rounds()
    punished = against_reply.rounds() if against_reply else None
    rounds = rules.deck[:-1]

    def on_prize(prize: int) -> Share:
        is_in = fair.prizes == prize
        taken = _a_game(punished.loss * (punished.prizes == prize)) if punished else None
        lean = _a_bid(np.where(is_in, fair.lean, np.nan))
        return Share((prize,), _a_game(fair.bad_cards * is_in), taken, lean)

    def in_rounds(some: Cards) -> Share:
        rows = _rows_of(some)
        taken = _a_game(punished.loss[rows]) if punished else None
        return Share(some, _a_game(fair.bad_cards[rows]), taken, _a_bid(fair.lean[rows]))

    likeliest = _a_bid(fair.likeliest)
    equilibrium_likeliest = _a_bid(fair.equilibrium_likeliest)
    likeliest_card = (likeliest, equilibrium_likeliest) if likeliest and equilibrium_likeliest else None
    return Losses(
        by_prize=tuple(map(on_prize, dict.fromkeys(rules.prizes))),
        by_round=tuple(in_rounds((number,)) for number in rounds),
        by_stage=tuple(map(in_rounds, _thirds(rounds))),
        habits=_habits(fair, rules),
        likeliest_card=None if may_draw else likeliest_card,
        examples=tuple(_examples(against_reply, ask_again)) if against_reply else (),
    )


def _habits(fair: _Priced, rules: Rules) -> tuple[BadCards, ...]:
    found = []
    for direction, costs in zip(get_args(Direction), (fair.too_high, fair.too_low, fair.between), strict=True):
        by_prize = {prize: costs[fair.prizes == prize].sum() for prize in rules.prizes}
        for prizes in _groups_of(by_prize):
            on_them = costs * np.isin(fair.prizes, prizes)
            by_stage = {stage: _a_game(on_them[_rows_of(stage)]) for stage in _thirds(rules.deck[:-1])}
            stage, cost = max(by_stage.items(), key=lambda item: item[1].mean)
            found.append(BadCards(prizes, direction, _a_game(on_them), stage, cost))
    return tuple(sorted(found, key=lambda habit: -habit.cost.mean))


def _groups_of(cost_by_prize: dict[int, float]) -> Iterator[Cards]:
    """Those of the low, middle and high prizes that cost anything. One that outweighs its band stands alone."""
    for band in _thirds(tuple(cost_by_prize)):
        costs = {prize: cost_by_prize[prize] for prize in band if cost_by_prize[prize]}
        alone = tuple(prize for prize, cost in costs.items() if cost > _OUTWEIGHS * sum(costs.values()))
        yield from filter(None, [alone, tuple(prize for prize in costs if prize not in alone)])


def _examples(against_reply: Pricer, ask_again: AskAgain | None) -> Iterator[Example]:
    """One from each third of the rounds in which it loses anything, each with another prize showing."""
    loss_in = dict(enumerate(against_reply.rounds().loss.mean(axis=1).tolist(), 1))
    costly = tuple(number for number, loss in loss_in.items() if loss > TIE)
    prizes_shown: list[int] = []
    for stage in _thirds(costly):
        if example := against_reply.example(max(stage, key=loss_in.__getitem__), ask_again, prizes_shown):
            yield example


def _thirds(numbers: Cards) -> list[Cards]:
    return [tuple(part.tolist()) for part in np.array_split(numbers, _PARTS) if part.size]


def _rows_of(rounds: Cards) -> slice:
    return slice(rounds[0] - 1, rounds[-1])


def _a_game(figures: Floats) -> Average:
    return average(sums_in(figures.sum(axis=0), _UNIT), _UNIT)


def _a_bid(figures: Floats) -> Average | None:
    """The mean of each game's mean, since the bids of one game are not independent."""
    has_any = ~np.isnan(figures).all(axis=0)
    if has_any.sum() < 2:
        return None
    return average(sums_in(np.nanmean(figures[:, has_any], axis=0), _UNIT), _UNIT)
