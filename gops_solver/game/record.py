"""A played game, checked against the rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from gops_solver.game.cards import Cards, as_distinct_cards, card_name, parse_card
from gops_solver.game.prizes import Prizes, as_prizes, parse_prize
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import settle
from gops_solver.support.errors import InputError, quoted

MAX_NAME = 200


@dataclass(frozen=True)
class Record:
    """A legal game: the prizes in the order shown, and each player's bids in the order made.

    A game that was broken off has fewer rounds than cards, and `finished` is false. So has one that was forfeited:
    it lists its finished rounds, and `scores` are the points won in those.
    """

    rules: Rules
    players: tuple[str, ...]
    prizes: Prizes
    bids: tuple[Cards, ...]
    scores: tuple[float, ...] = field(init=False)
    forfeits: tuple[str | None, ...] = ()
    """For each seat, why it forfeited, or None. Empty if nobody did."""

    def __post_init__(self) -> None:
        # Callers may give any iterables, and cards by name. The class is frozen, so the fields are set past it.
        all_bids = _as_list(self.bids, "The bids")
        vars(self).update(
            players=tuple(_as_list(self.players, "The players")),
            prizes=_as_prizes(self.prizes, "The list of prizes"),
            bids=tuple(_as_cards(bids, "A player's list of bids") for bids in all_bids),
        )
        self._check_lengths()
        self._check_deck()
        vars(self).update(scores=self._final_scores(), forfeits=_as_forfeits(self.forfeits, len(self.players)))

    @property
    def finished(self) -> bool:
        return len(self.prizes) == self.rules.cards

    def _check_lengths(self) -> None:
        if not all(isinstance(name, str) and len(name) <= MAX_NAME for name in self.players):
            raise InputError(f"Each player's name must be text of at most {MAX_NAME} characters.")
        if len(self.bids) != len(self.players):
            raise InputError(
                f"There are {len(self.players)} players and {len(self.bids)} lists of bids. Give one each."
            )
        if any(len(bids) != len(self.prizes) for bids in self.bids):
            counts = " and ".join(str(len(bids)) for bids in self.bids)
            raise InputError(f"There are {len(self.prizes)} prizes but {counts} bids. Give a bid for every prize.")

    def _check_deck(self) -> None:
        Game(self.rules, self.prizes, len(self.players))  # it checks the seats, and the prizes against their order
        for seat, bids in enumerate(self.bids, 1):
            if (highest := max(bids, default=0)) > self.rules.cards:
                raise InputError(
                    f"In round {bids.index(highest) + 1}, player {seat} bids {card_name(highest)}, which is not in "
                    f"their hand. Use the cards up to {card_name(self.rules.cards)}, or check the deck size."
                )

    def _final_scores(self) -> tuple[float, ...]:
        """Playing the rounds in a `Game` would take several times as long, and records are made by the million."""
        gains: list[tuple[float, ...]] = [(0,) * len(self.players)]
        pot = 0
        for prize, bids in zip(self.prizes, zip(*self.bids, strict=True), strict=True):
            gain, pot = settle(self.rules, bids, prize + pot)
            gains.append(gain)
        return tuple(map(sum, zip(*gains, strict=True)))


def _as_list(items: Any, what: str) -> list[Any]:
    if isinstance(items, str | bytes | dict) or not isinstance(items, Iterable):
        raise InputError(f"{what} must be a list, not {quoted(items)}.")
    return list(items)


def _as_cards(items: Any, what: str) -> Cards:
    cards = [parse_card(card) if isinstance(card, str) else card for card in _as_list(items, what)]
    return as_distinct_cards(cards, what)


def _as_prizes(items: Any, what: str) -> Prizes:
    return as_prizes([parse_prize(prize) if isinstance(prize, str) else prize for prize in _as_list(items, what)], what)


def _as_forfeits(given: Any, seats: int) -> tuple[str | None, ...]:
    reasons = _as_list(given, "The forfeits")
    if all(reason is None for reason in reasons):
        return ()
    if len(reasons) != seats or not all(reason is None or (isinstance(reason, str) and reason) for reason in reasons):
        raise InputError(f"The forfeits must give each player a reason or none, not {quoted(given)}.")
    return tuple(reasons)


def record_of(game: Game, players: Sequence[str]) -> Record:
    """The rounds played so far. It holds every bid, so with hidden bids it is not for a player's eyes."""
    names = tuple(str(name)[:MAX_NAME] for name in _as_list(players, "The players"))
    prizes = tuple(played.prize for played in game.history)
    seats = range(len(game.hands))
    bids = tuple(tuple(played.bids[seat] for played in game.history) for seat in seats)
    return Record(game.rules, names, prizes, bids)
