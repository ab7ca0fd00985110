"""One round of many games, as arrays: the state of the engine, and what every player is asked about."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from gops_solver.game import scoring
from gops_solver.game.arrays import (
    Bools,
    Floats,
    Ints,
    Positions,
    at_stake,
    can_show_masks,
    card_masks,
    held,
    prizes_at,
    sums_by_mask,
)
from gops_solver.game.cards import from_mask, to_mask
from gops_solver.game.rules import Rules
from gops_solver.game.slots import prize_mask, prizes_in, slot_showing, slots_in_turn
from gops_solver.game.view import OwnHand, View, cannot_know, hidden_round, open_round

Rows = slice | Ints | Bools


class Rounds(NamedTuple):
    """A finished round of each game. With hidden bids it has only my bid, and is told the outcome."""

    prize: Ints
    bids: tuple[Ints, ...]
    told_outcome: Ints | None = None

    @property
    def outcome(self) -> Ints:
        if self.told_outcome is not None:
            return self.told_outcome
        outcome: Ints = scoring.outcome_for(0, self.bids)
        return outcome

    def take(self, rows: Rows) -> "Rounds":
        told_outcome = None if self.told_outcome is None else self.told_outcome[rows]
        return Rounds(self.prize[rows], _take_each(self.bids, rows), told_outcome)


@dataclass(frozen=True)
class Views:
    """The fields of `View`, each as an array with an entry for every game. Hands and prizes are bit masks.

    Prizes go by their slots, and `showing` is 0 between rounds. Views that were made from positions have no history,
    and gain none.
    """

    rules: Rules
    hands: tuple[Ints, ...]
    prizes: Ints
    showing: Ints
    scores: tuple[Floats, ...]
    pot: Ints
    history: tuple[Rounds, ...] = ()

    @classmethod
    def first(cls, rules: Rules, games: int, seats: int = 2) -> "Views":
        """The start of so many games, before a prize is turned up."""
        start = Positions.first(rules, games)
        return cls(rules, (start.mine,) * seats, start.prizes, start.showing, (np.zeros(games),) * seats, start.pot)

    @classmethod
    def of_positions(cls, positions: Positions, rules: Rules) -> "Views":
        """The scores are the true ones unless tied prizes were discarded."""
        mine, theirs, prizes, showing, lead, pot = positions
        scored = sum(rules.prizes) - sums_by_mask(rules.prizes)[prizes] - pot
        return cls(rules, (mine, theirs), prizes, showing, ((scored + lead) / 2, (scored - lead) / 2), pot)

    @classmethod
    def after_seeing(cls, rules: Rules, seen: Iterable[Sequence[Ints]], showing: Ints) -> "Views":
        """`hidden_view` for arrays: after these rounds, each the prizes' slots, my bids and their outcomes."""
        start = cls.first(rules, len(showing))
        mine, prizes, scores, pot = start.mine, start.prizes, start.scores, start.pot
        history = []
        for prize, bid, outcome in seen:
            bids = outcome, scoring.TIED  # these compare as the real ones did
            gains, pot = scoring.settle_many(rules, bids, at_stake(rules, prize, pot))
            scores = (scores[0] + gains[0], scores[1] + gains[1])
            mine = mine ^ card_masks(bid)
            prizes = prizes ^ card_masks(prize)
            history.append(Rounds(prize, (bid,), outcome))
        return cls(rules, (mine,), prizes, showing, scores, pot, tuple(history))

    @classmethod
    def of(cls, views: Sequence[View]) -> "Views":
        """From views of one round."""
        rules = views[0].rules
        seats_seen = range(1 if rules.hidden_bids else len(views[0].hands))
        history = []
        slots = np.array([slots_in_turn(rules, [played.prize for played in view.history]) for view in views]).T
        for shown, *rounds in zip(slots, *[view.history for view in views], strict=True):
            bids = tuple(np.array([played.bids[seat] for played in rounds]) for seat in seats_seen)
            told_outcome = np.array([played.outcome for played in rounds]) if rules.hidden_bids else None
            history.append(Rounds(shown, bids, told_outcome))
        return cls(
            rules,
            hands=tuple(np.array([to_mask(view.hands[seat]) for view in views]) for seat in seats_seen),
            prizes=np.array([prize_mask(rules, view.prizes) for view in views]),
            showing=np.array([slot_showing(rules, view.prizes, view.showing) for view in views]),
            scores=tuple(np.array([view.scores for view in views], float).T),
            pot=np.array([view.pot for view in views]),
            history=tuple(history),
        )

    def __len__(self) -> int:
        return len(self.prizes)

    @property
    def hand_size(self) -> int:
        return int(self.prizes[0]).bit_count()

    @property
    def mine(self) -> Ints:
        return self.hands[0]

    @property
    def theirs(self) -> Ints:
        if len(self.hands) == 1:
            raise cannot_know("the other hand")
        return self.hands[1]

    @cached_property
    def lead(self) -> Ints:
        """My score less the best of the others. It has fractions only among three players, two of whom can share."""
        lead: Ints = scoring.lead_of(0, self.scores)
        return lead.astype(np.int64) if len(self.scores) == 2 else lead

    @property
    def stake(self) -> Ints:
        stake: Ints = at_stake(self.rules, self.showing, self.pot)
        return stake

    @property
    def positions(self) -> Positions:
        return Positions(self.mine, self.theirs, self.prizes, self.showing, self.lead, self.pot)

    def take(self, rows: Rows) -> "Views":
        return Views(
            self.rules,
            hands=_take_each(self.hands, rows),
            prizes=self.prizes[rows],
            showing=self.showing[rows],
            scores=tuple([score[rows] for score in self.scores]),
            pot=self.pot[rows],
            history=tuple([played.take(rows) for played in self.history]),
        )

    def seen_from(self, seat: int) -> "Views":
        """What that seat may know. With hidden bids, the other player's cards are left out."""
        hands = self.hands[seat:] + self.hands[:seat]
        scores = self.scores[seat:] + self.scores[:seat]
        history = [Rounds(prize, bids[seat:] + bids[:seat]) for prize, bids, _ in self.history]
        if self.rules.hidden_bids:
            hands = hands[:1]
            history = [Rounds(played.prize, played.bids[:1], played.outcome) for played in history]
        return Views(self.rules, hands, self.prizes, self.showing, scores, self.pot, tuple(history))

    def turn_up(self, showing: Ints) -> "Views":
        return Views(self.rules, self.hands, self.prizes, showing, self.scores, self.pot, self.history)

    def with_each_prize(self) -> "Views":
        """Each game with each prize that can show in it, game after game. All games have equally many such prizes."""
        rows, columns = np.nonzero(held(can_show_masks(self.rules, self.prizes), self.rules))
        return self.take(rows).turn_up(columns + 1)

    def after(self, bids: Sequence[Ints]) -> "Views":
        """The games when each seat has made its bid, which must be legal, and the next prize is not yet showing."""
        gains, pot = scoring.settle_many(self.rules, bids, self.stake)
        has_history = len(self.history) + self.hand_size == self.rules.cards
        return Views(
            self.rules,
            hands=tuple([hand ^ card_masks(bid) for hand, bid in zip(self.hands, bids, strict=True)]),
            prizes=self.prizes ^ card_masks(self.showing),
            showing=np.zeros_like(self.showing),
            scores=tuple([score + gain for score, gain in zip(self.scores, gains, strict=True)]),
            pot=pot,
            history=(*self.history, Rounds(self.showing, tuple(bids))) if has_history else (),
        )

    def __iter__(self) -> Iterator[View]:
        """Each game as a `View`."""
        hidden = self.rules.hidden_bids
        each_hand = [map(from_mask, hand.tolist()) for hand in self.hands]
        hands = map(OwnHand, *each_hand) if hidden else zip(*each_hand, strict=True)
        each_round = [_listed(played, self.rules) for played in self.history]
        histories = zip(*each_round, strict=True) if each_round else [()] * len(self)
        prizes = map(partial(prizes_in, self.rules), self.prizes.tolist())
        showing = prizes_at(self.rules, self.showing).tolist()
        scores = zip(*[map(_plain_score, score.tolist()) for score in self.scores], strict=True)
        rules = [self.rules] * len(self)
        return map(View, rules, hands, prizes, showing, scores, self.pot.tolist(), histories)

    def at(self, row: int) -> View:
        return next(iter(self.take(slice(row, row + 1))))


def _take_each(by_seat: tuple[Ints, ...], rows: Rows) -> tuple[Ints, ...]:
    return tuple([column[rows] for column in by_seat])


def _listed(played: Rounds, rules: Rules) -> Iterator[object]:
    prizes = prizes_at(rules, played.prize).tolist()
    bids = [bid.tolist() for bid in played.bids]
    if rules.hidden_bids:
        return map(hidden_round, prizes, bids[0], played.outcome.tolist())
    return map(open_round, prizes, zip(*bids, strict=True))


def _plain_score(score: float) -> float:
    """A whole score is an int, as the referee keeps it."""
    return int(score) if score.is_integer() else score
