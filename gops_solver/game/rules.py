"""The variants of the game. What each means for the score is in `scoring`."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, get_args

from gops_solver.game.cards import MAX_CARDS, Cards, card_name, from_mask, parse_card, parse_cards
from gops_solver.game.prizes import Prizes, as_prizes, parse_prize, parse_prizes
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.quantities import whole_number
from gops_solver.support.remedies import Phrase, RuleOption

Objective = Literal["points", "win"]
Ties = Literal["split", "discard", "carry"]
Order = Literal["random", "ascending", "descending", "listed"]
GameName = Literal["gops", "geier"]

FIRST_FIELDS = "cards", "objective", "ties", "order"
"""The fields of `Rules` that every release has had."""

_AIMS: dict[Objective, str] = {"points": "for points", "win": "to win"}

_USUAL_CARDS = 13
_NAMED: dict[GameName, dict[str, Any]] = {
    "gops": {"objective": "win", "ties": "carry"},
    "geier": {"objective": "win", "ties": "carry", "prize_deck": (*range(-5, 0), *range(1, 11))},
}


@dataclass(frozen=True, init=False)
class Rules:
    """The deck size, what the players maximise, what a tied bid does, and the order of the prizes.

    With `hidden_bids`, a player learns only who won each round. A `prize_deck` takes the place of the prizes 1 to n,
    and `cards` defaults to its count. It is kept in rising order unless the order is "listed", and as None if it is the
    ordinary deck, so that equal games have equal rules.
    """

    cards: int = _USUAL_CARDS
    objective: Objective = "points"
    ties: Ties = "split"
    order: Order = "random"
    hidden_bids: bool = False
    prize_deck: Prizes | None = None

    def __init__(
        self,
        cards: int | None = None,
        objective: Objective = "points",
        ties: Ties = "split",
        order: Order = "random",
        hidden_bids: bool = False,
        prize_deck: Iterable[int] | None = None,
    ) -> None:
        for name, given, kind in ("objective", objective, Objective), ("ties", ties, Ties), ("order", order, Order):
            if given not in get_args(kind):
                raise InputError(f"{quoted(given)} is no choice for {name}. Use one of: {', '.join(get_args(kind))}.")
        if not isinstance(hidden_bids, bool):
            raise InputError(f"{quoted(hidden_bids)} is no choice for hidden_bids. Use True or False.")
        prizes = None if prize_deck is None else as_prizes(prize_deck, "The prize deck")
        if prizes and order != "listed":
            prizes = tuple(sorted(prizes))
        cards = _deck_size(cards, prizes)
        vars(self).update(cards=cards, objective=objective, ties=ties, order=order, hidden_bids=hidden_bids)  # frozen
        vars(self).update(prize_deck=None if prizes == self.deck else prizes)

    @classmethod
    def named(cls, name: GameName, **changes: Any) -> "Rules":
        """A game as people play it at a table: "gops", or "geier" for Hols der Geier. Any rule may be changed."""
        if name not in get_args(GameName):
            raise InputError(f"{quoted(name)} names no game. Use one of: {', '.join(_NAMED)}.")
        return cls(**_NAMED[name] | changes)

    def __str__(self) -> str:
        cards = "1 card" if self.cards == 1 else f"{self.cards} cards"
        bids = ", hidden bids" if self.hidden_bids else ""
        prizes = f", prizes {prize_names(self, self.prize_deck)}" if self.prize_deck else ""
        return f"{cards} {_AIMS[self.objective]}, ties {self.ties}, {self.order} order{bids}{prizes}"

    @property
    def deck(self) -> Cards:
        """The cards of a full hand."""
        return from_mask((1 << self.cards) - 1)

    @property
    def prizes(self) -> Prizes:
        """All prizes, in rising order."""
        return self.deck if self.prize_deck is None else tuple(sorted(self.prize_deck))


def _deck_size(cards: int | None, prizes: Prizes | None) -> int:
    if cards is None:
        cards = _USUAL_CARDS if prizes is None else len(prizes)
    cards = whole_number(cards, "The number of cards")
    if not 1 <= cards <= MAX_CARDS:
        raise InputError(f"A deck of {cards} cards is not supported. Choose from 1 to {MAX_CARDS} cards.")
    if prizes is not None and len(prizes) != cards:
        raise InputError(
            f"There are {len(prizes)} prizes for {cards} cards a hand.",
            Phrase("Leave {} out, or give a {} of {}.", RuleOption("cards"), RuleOption("prize_deck"), cards),
        )
    return cards


def check_rules(rules: object) -> None:
    if not isinstance(rules, Rules):
        raise InputError(f"The rules must be a Rules, such as Rules(cards=5), not {quoted(rules)}.")


def check_open_bids(rules: Rules, what: str, remedy: str = "") -> None:
    """Refuse hidden bids where only the open game is served. `what` begins the message, as in "A review"."""
    check_rules(rules)
    if rules.hidden_bids:
        remedy = remedy or Phrase("Leave {} out for the open game.", RuleOption("hidden_bids"))
        raise InputError(Phrase("{} is for open bids only, and here they are hidden.", what), remedy)


def written_rules(rules: Rules) -> dict[str, Any]:
    """The identity of a game: in files and JSON, and behind the names of tables and the keys of the memo.

    A later field goes unsaid at its default, since checksums and older readers know only the first ones.
    """
    usual = {field.name: field.default for field in fields(rules) if field.name not in FIRST_FIELDS}
    said = {name: value for name, value in vars(rules).items() if name not in usual or value != usual[name]}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in said.items()}  # as read back


def has_pot(rules: Rules) -> bool:
    return rules.ties == "carry"


def can_discard(rules: Rules) -> bool:
    """Whether a prize can go to nobody before the game is over."""
    return rules.ties == "discard"


def has_negative_prize(rules: Rules) -> bool:
    return rules.prize_deck is not None and min(rules.prize_deck) < 0


def can_show(rules: Rules, prizes: Prizes) -> Prizes:
    """Of the prizes left, in rising order, those that can be turned up next. Each entry is as likely as the others."""
    if rules.order == "random":
        return prizes
    if rules.order == "descending":
        return prizes[-1:]
    if rules.order == "ascending" or rules.prize_deck is None:
        return prizes[:1]
    deck = rules.prize_deck
    still_to_come = [prize for at, prize in enumerate(deck) if deck[at:].count(prize) <= prizes.count(prize)]
    return tuple(still_to_come[:1])


def prize_name(rules: Rules, prize: int) -> str:
    """For a prize or a bid. With other prizes than 1 to n, cards have no faces."""
    return card_name(prize) if rules.prize_deck is None else str(prize)


def prize_names(rules: Rules, prizes: Iterable[int]) -> str:
    return " ".join([prize_name(rules, prize) for prize in prizes])


def typed_prize(rules: Rules, text: str) -> int:
    return parse_card(text) if rules.prize_deck is None else parse_prize(text)


def typed_prizes(rules: Rules, text: str) -> Prizes:
    return parse_cards(text) if rules.prize_deck is None else parse_prizes(text)


def differ_in_size_at_most(rules: Rules, other: Rules) -> bool:
    """Then a position that both allow has the same value in both."""
    if rules.prize_deck or other.prize_deck:
        return rules == other
    return replace(rules, cards=other.cards) == other


def solved_as(rules: Rules) -> Rules:
    """The rules whose solution serves these: between two players, a split and a discard move the lead alike."""
    return replace(rules, ties="split") if rules.ties == "discard" else rules
