"""The variants of the game. What each means for the score is in `scoring`."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, get_args

from gops_solver.game.cards import MAX_CARDS, Cards
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.quantities import whole_number
from gops_solver.support.remedies import Phrase, RuleOption

Objective = Literal["points", "win"]
Ties = Literal["split", "discard", "carry"]
Order = Literal["random", "ascending", "descending"]

FIRST_FIELDS = "cards", "objective", "ties", "order"
"""The fields of `Rules` that every release has had."""

_AIMS: dict[Objective, str] = {"points": "for points", "win": "to win"}

# Of the prizes left, in rising order, those that can show next.
_CAN_SHOW: dict[Order, Callable[[Cards], Cards]] = {
    "random": lambda prizes: prizes,
    "ascending": lambda prizes: prizes[:1],
    "descending": lambda prizes: prizes[-1:],
}


@dataclass(frozen=True)
class Rules:
    """The deck size, what the players maximise, what a tied bid does, and the order of the prizes.

    With `hidden_bids`, a player learns only who won each round.
    """

    cards: int = 13
    objective: Objective = "points"
    ties: Ties = "split"
    order: Order = "random"
    hidden_bids: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "cards", whole_number(self.cards, "The number of cards"))
        if not 1 <= self.cards <= MAX_CARDS:
            raise InputError(f"A deck of {self.cards} cards is not supported. Choose from 1 to {MAX_CARDS} cards.")
        for name, kind in (("objective", Objective), ("ties", Ties), ("order", Order)):
            if (given := getattr(self, name)) not in get_args(kind):
                raise InputError(f"{quoted(given)} is no choice for {name}. Use one of: {', '.join(get_args(kind))}.")
        if not isinstance(self.hidden_bids, bool):
            raise InputError(f"{quoted(self.hidden_bids)} is no choice for hidden_bids. Use True or False.")

    def __str__(self) -> str:
        cards = "1 card" if self.cards == 1 else f"{self.cards} cards"
        bids = ", hidden bids" if self.hidden_bids else ""
        return f"{cards} {_AIMS[self.objective]}, ties {self.ties}, {self.order} order{bids}"

    @property
    def deck(self) -> Cards:
        return tuple(range(1, self.cards + 1))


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


def can_show(rules: Rules, prizes: Cards) -> Cards:
    """The prizes that can be turned up next, each as likely as the others."""
    return _CAN_SHOW[rules.order](prizes)


def solved_as(rules: Rules) -> Rules:
    """The rules whose solution serves these: between two players, a split and a discard move the lead alike."""
    return replace(rules, ties="split") if rules.ties == "discard" else rules
