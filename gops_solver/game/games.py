"""Many games in step, as a caller drives them, and the arrays that a policy is shown of them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gops_solver.game import scoring
from gops_solver.game.arrays import Bools, Floats, Ints, can_show_masks, card_masks, cards_in, held, prizes_at
from gops_solver.game.cards import card_name, card_names, from_mask
from gops_solver.game.chance import chosen_seed, deals_of, stream_of
from gops_solver.game.referee import check_seats
from gops_solver.game.rules import Rules, check_rules
from gops_solver.game.view import cannot_know
from gops_solver.game.views import Views
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.quantities import whole_number

MAX_GAMES_IN_STEP = 1_000_000


def numbers_for(stream: str, games: range, rules: Rules) -> Floats:
    """The random numbers of those games, by round and game."""
    return stream_of(stream, games.start * rules.cards).random((len(games), rules.cards)).T.copy()


def dealt(rules: Rules, numbers: Floats) -> Ints:
    """`chance.deal` for many games: the prizes' slots, by round and game."""
    left = Views.first(rules, numbers.shape[1]).prizes
    order = np.empty(numbers.shape, np.int64)
    for showing, number in zip(order, numbers, strict=True):
        candidates = cards_in(can_show_masks(rules, left), rules)
        showing[:] = at_places(candidates, (number * candidates.shape[1]).astype(np.int64))
        left = left ^ card_masks(showing)
    return order


def drawn(mixes: Floats, numbers: Floats) -> Ints:
    """`chance.draw` for many games: the column on which each row's number falls, counted from 1."""
    running_totals = mixes.T.copy()  # NumPy adds whole rows several times as fast as it runs along short ones
    for column in range(1, len(running_totals)):
        running_totals[column] += running_totals[column - 1]
    passed = running_totals[:-1] <= numbers * running_totals[-1]
    return 1 + passed.sum(axis=0, dtype=np.uint8).astype(np.int64)  # type: ignore[no-any-return]


def at_places(rows: NDArray[Any], places: Ints) -> NDArray[Any]:
    """One entry of each row."""
    return rows[np.arange(len(rows)), places]


class Batch:
    """Views of one round, a row for each game. Hands have a column for each card, the ace first.

    `prizes` has one for each of `rules.prizes`. `showing` and `past_prizes` name a prize by its value.

    An array is made when it is first read, so that a grade of the policy can leave out what it never looks at. It is
    the policy's own, and may be changed.
    """

    def __init__(self, _views: Views) -> None:
        self.rules = _views.rules
        self._views = _views

    def __len__(self) -> int:
        return len(self._views)

    @cached_property
    def mine(self) -> Bools:
        return held(self._views.mine, self.rules)

    @cached_property
    def theirs(self) -> Bools:
        """With three players, the next seat's."""
        return held(self._views.theirs, self.rules)

    @cached_property
    def hands(self) -> Bools:
        """By game, seat and card, with my own seat first."""
        self._check_open("the other hand")
        return np.stack([held(hand, self.rules) for hand in self._views.hands], axis=1)

    @cached_property
    def prizes(self) -> Bools:
        return held(self._views.prizes, self.rules)

    @cached_property
    def showing(self) -> Ints:
        return np.array(prizes_at(self.rules, self._views.showing))

    @cached_property
    def scores(self) -> Floats:
        """By game and seat, with my own first."""
        return np.stack(self._views.scores, axis=1)

    @cached_property
    def lead(self) -> Ints:
        return self._views.lead.copy()

    @cached_property
    def pot(self) -> Ints:
        return self._views.pot.copy()

    @cached_property
    def past_prizes(self) -> Ints:
        """A column for each round of the game, which is 0 until that round is over."""
        return self._by_round([prizes_at(self.rules, played.prize) for played in self._views.history])

    @cached_property
    def past_bids(self) -> Ints:
        """My own, laid out as `past_prizes`."""
        return self._by_round([played.bids[0] for played in self._views.history])

    @cached_property
    def all_past_bids(self) -> Ints:
        """By game, seat and round, with my own seat first."""
        self._check_open("the other player's bids")
        history = self._views.history
        seats = range(len(self._views.hands))
        return np.stack([self._by_round([played.bids[seat] for played in history]) for seat in seats], axis=1)

    @cached_property
    def outcomes(self) -> Ints:
        """1 for won, 0 for tied and -1 for lost, laid out as `past_prizes`."""
        return self._by_round([played.outcome for played in self._views.history])

    @property
    def arrays(self) -> tuple[Bools, Bools, Bools, Ints, Ints, Ints]:
        """The position, in the order of the arguments of `Tablebase.probe`."""
        return self.mine, self.theirs, self.prizes, self.showing, self.lead, self.pot

    def _by_round(self, rounds: Sequence[Ints]) -> Ints:
        columns = np.zeros((len(self), self.rules.cards), np.int64)
        for number, column in enumerate(rounds):
            columns[:, number] = column
        return columns

    def _check_open(self, what: str) -> None:
        if self.rules.hidden_bids:
            raise cannot_know(what)


def views_in(batch: Batch) -> Views:
    if not isinstance(batch, Batch):
        raise InputError(f"This takes a Batch, such as `games.observe(0)`, not {quoted(batch)}.")
    return batch._views


class Games:
    """`count` games in step. It knows all bids, hidden ones too, so hand a player only what `observe` gives.

    The deals are those of a match with that seed: its first `count` games, and after each `reset` the next ones.
    """

    def __init__(self, rules: Rules = Rules(), count: int = 1000, seats: int = 2, *, seed: int | None = None) -> None:
        check_rules(rules)
        check_seats(seats, rules)
        if not 1 <= whole_number(count, "The number of games") <= MAX_GAMES_IN_STEP:
            raise InputError(f"Choose from 1 to {MAX_GAMES_IN_STEP:,} games at a time, and `reset` for more.")
        self.rules = rules
        self.seed = chosen_seed(seed)
        self._seats = seats
        self._deal(range(count))

    def __len__(self) -> int:
        return len(self._numbers)

    def reset(self) -> None:
        """Begin the next games."""
        self._deal(range(self._numbers.stop, self._numbers.stop + len(self)))

    def observe(self, seat: int) -> Batch:
        """What that seat, counted from 0, may know before it bids."""
        if whole_number(seat, "A seat") not in range(self._seats):
            raise InputError(f"There is no seat {quoted(seat)}. Seats count from 0 to {self._seats - 1}.")
        return Batch(self._with_prize().seen_from(seat))

    def step(self, bids: Sequence[ArrayLike]) -> Floats:
        """Play a round, with an array of cards for each seat. It gives what was scored, by game and seat.

        A refused round changes nothing.
        """
        before = self._with_prize()
        self._views = before.after(self._legal(bids))
        return self.scores - np.stack(before.scores, axis=1)

    @property
    def over(self) -> bool:
        return not self._views.hand_size

    @property
    def prizes(self) -> Ints:
        """By game and round, with 0 for a round that is not over."""
        return Batch(self._views).past_prizes

    @property
    def bids(self) -> Ints:
        """By game, seat and round, with 0 for a round that is not over."""
        bids = np.zeros((len(self), self._seats, self.rules.cards), np.int64)
        for number, played in enumerate(self._views.history):
            bids[:, :, number] = np.stack(played.bids, axis=1)
        return bids

    @property
    def scores(self) -> Floats:
        """By game and seat."""
        return np.stack(self._views.scores, axis=1)

    @property
    def payoffs(self) -> Floats:
        """By game and seat, what the scores are worth at the end: the margin, or 1, 0 or -1 when playing to win."""
        scores = scoring.in_sixths(self._views.scores)
        margins = [scoring.lead_of(seat, scores) / scoring.SIXTHS for seat in range(self._seats)]
        return scoring.payoff(self.rules, np.stack(margins, axis=1)).astype(float)

    def _deal(self, numbers: range) -> None:
        self._numbers = numbers
        self._order = dealt(self.rules, numbers_for(deals_of(self.seed), numbers, self.rules))
        self._views = Views.first(self.rules, len(numbers), self._seats)

    def _with_prize(self) -> Views:
        if self.over:
            raise InputError("These games are over. Begin the next ones with `reset`.")
        return self._views.turn_up(self._order[len(self._views.history)])

    def _legal(self, bids: Sequence[ArrayLike]) -> list[Ints]:
        shape = (self._seats, len(self))
        try:
            cards = np.array(bids)
        except ValueError:  # rows of different lengths
            cards = np.array(None)
        if cards.shape != shape or not np.isdtype(cards.dtype, "integral"):
            raise InputError(f"Give the bids as whole numbers of shape {shape}: for each seat, a card for each game.")
        cards = cards.astype(np.int64)
        hands = np.array(self._views.hands)
        is_held = (cards >= 1) & (cards <= self.rules.cards) & (card_masks(cards) & hands != 0)
        if not is_held.all():
            seat, game = np.argwhere(~is_held)[0].tolist()
            raise InputError(
                f"In game {game}, seat {seat} bids {card_name(cards[seat, game])}, which is not in its hand. "
                f"Choose from {card_names(from_mask(int(hands[seat, game])))}: cards count from 1."
            )
        return list(cards)
