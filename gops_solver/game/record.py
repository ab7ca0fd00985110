"""A played game, checked against the rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from gops_solver.errors import InputError, quoted
from gops_solver.game.cards import Cards, as_hand, parse_card
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules

MAX_NAME = 200


@dataclass(frozen=True)
class Record:
    """A legal game: the prizes in the order shown, and each player's bids in the order made.

    A game that was broken off has fewer rounds than cards, and `finished` is false.
    """

    rules: Rules
    players: tuple[str, ...]
    prizes: Cards
    bids: tuple[Cards, ...]
    scores: tuple[float, ...] = field(init=False)

    def __post_init__(self) -> None:
        vars(self).update(
            players=tuple(listed(self.players, "The players")),
            prizes=_cards(self.prizes, "The list of prizes"),
            bids=tuple(_cards(bids, "A player's list of bids") for bids in listed(self.bids, "The bids")),
        )
        if not all(isinstance(name, str) and len(name) <= MAX_NAME for name in self.players):
            raise InputError(f"Each player's name must be text of at most {MAX_NAME} characters.")
        if len(self.bids) != len(self.players):
            raise InputError(
                f"There are {len(self.players)} players and {len(self.bids)} lists of bids. Give one each."
            )
        if any(len(bids) != len(self.prizes) for bids in self.bids):
            counts = " and ".join(str(len(bids)) for bids in self.bids)
            raise InputError(f"There are {len(self.prizes)} prizes but {counts} bids. Give a bid for every prize.")
        vars(self).update(scores=self._replay().scores)

    @property
    def finished(self) -> bool:
        return len(self.prizes) == self.rules.cards

    def _replay(self) -> Game:
        game = Game(self.rules, self.prizes, len(self.players))
        for bids in zip(*self.bids, strict=True):
            game.play(bids)
        return game


def listed(items: Any, what: str) -> list[Any]:
    if isinstance(items, str | bytes | dict) or not isinstance(items, Iterable):
        raise InputError(f"{what} must be a list, not {quoted(items)}.")
    return list(items)


def _cards(items: Any, what: str) -> Cards:
    cards = [parse_card(card) if isinstance(card, str) else card for card in listed(items, what)]
    as_hand(cards, what)
    return tuple(map(int, cards))


def record_of(game: Game, players: Sequence[str]) -> Record:
    """The rounds played so far. It holds nothing that the players have not seen."""
    names = tuple(str(name)[:MAX_NAME] for name in listed(players, "The players"))
    bids = tuple(tuple(played.bids[seat] for played in game.history) for seat in range(len(game.hands)))
    return Record(game.rules, names, game.order[: len(game.history)], bids)
