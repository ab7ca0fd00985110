"""What both readers of games share: the caller's rules, and the two ways in which a file can fail."""

from collections.abc import Mapping, Sequence
from typing import Any

from gops_solver.game.cards import MAX_CARDS, Cards, card_name
from gops_solver.game.prizes import Prizes, as_prizes
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError, printable, quoted
from gops_solver.support.quantities import counted
from gops_solver.support.remedies import Option, Phrase

StatedRules = Mapping[str, Any]
"""Some fields of `Rules`, for games that do not say how they were played."""

WrittenCards = Sequence[int | str]
"""What is no card stays text."""

SCORE_TOLERANCE = 0.01  # a third of a prize may have been rounded


class FaultyGame(InputError):
    """What is wrong with one game of a file. The others can still be read."""

    players: tuple[str, ...] = ()
    """Empty if they could not be read."""
    illegal_bidders: tuple[str, ...] = ()


class UnclearLog(InputError):
    """A question about a whole log. The argument named `option` answers it, with one of the `choices`.

    For the option `columns`, each of the `roles` needs a heading from the choices.
    """

    def __init__(
        self, cause: str, remedy: str = "", option: str = "", choices: Sequence[str] = (), roles: Sequence[str] = ()
    ) -> None:
        super().__init__(cause, remedy)
        self.option = option
        self.choices = tuple(choices)
        self.roles = tuple(roles)


Entry = tuple[int, Record | FaultyGame]
"""A game of a file, after the number of its first line."""


def faulty(place: str, error: InputError, players: Sequence[str] = ()) -> FaultyGame:
    fault = FaultyGame(Phrase("{}: {}", place, error.cause), error.remedy)
    fault.players = tuple(players)
    fault.illegal_bidders = getattr(error, "illegal_bidders", ())
    return fault


def check_bids(players: Sequence[str], prizes: WrittenCards, bids: Sequence[WrittenCards], rules: StatedRules) -> None:
    """Say whose bid is illegal. `Record` refuses it too, but knows nobody to blame for a text that is no card."""
    deck = rules.get("prize_deck") or ()
    if any(prizes.count(prize) > max(deck.count(prize), 1) for prize in prizes):
        return  # a row may stand twice, which is no player's fault
    is_whole = set(prizes) == set(range(1, len(prizes) + 1))
    hand = set(range(1, 1 + (rules.get("cards") or len(deck) or (len(prizes) if is_whole else MAX_CARDS))))
    causes = {}
    for player, made in zip(players, bids, strict=False):
        if len(hand.intersection(made)) < len(made):
            at = next(at for at, bid in enumerate(made) if bid not in hand or bid in made[:at])
            why = "more than once" if made[at] in hand else f"but has only the cards 1 to {len(hand)}"
            causes[player] = f"In round {at + 1}, {printable(player)} bids {quoted(made[at])} {why}."
    if causes:
        fault = FaultyGame(" ".join(causes.values()), "Correct the game.")
        fault.illegal_bidders = tuple(causes)
        raise fault


def stated_rules(**given: Any) -> StatedRules:
    """Those that are not None, checked."""
    stated = {rule: value for rule, value in given.items() if value is not None}
    if "prize_deck" in stated:
        stated["prize_deck"] = as_prizes(stated["prize_deck"], "The prize deck")
    Rules(**stated)
    return stated


def or_other_prizes(advice: str) -> Phrase:
    return Phrase(
        "{0} If the prizes are not 1 to n, give them all with {1}.",
        advice,
        Option("prize_deck"),
        page="{0} If the prizes are not 1 to n, give them all under Other prizes.",
    )


def record_of_cards(players: Sequence[str], prizes: Prizes, bids: Sequence[Cards], **rules: Any) -> Record:
    """`rules` are fields of `Rules`. Unless they give `cards` or a `prize_deck`, the game must be whole."""
    stated = stated_rules(**rules)
    if "prize_deck" in stated:
        return Record(Rules(**stated), tuple(players), prizes, tuple(bids))
    for number, prize in enumerate(prizes, 1):
        if prize not in range(1, MAX_CARDS + 1):
            raise no_prize(number, prize)
    highest = max([1, *prizes, *bids[0], *bids[1]])
    if "cards" not in stated and 0 < len(prizes) == len(bids[0]) == len(bids[1]) < highest:
        remedy = Phrase(
            "Give every round, or the deck size with {} if the game was broken off.",
            Option("cards"),
            page="Give every round, or choose the deck if the game was broken off.",
        )
        cause = f"The game has {counted(len(prizes), 'round')} but holds the {card_name(highest)}."
        raise InputError(cause, or_other_prizes(remedy))
    return Record(Rules(**{"cards": highest, **stated}), tuple(players), prizes, tuple(bids))


def no_prize(number: int, written: int | str) -> InputError:
    cause = f"The prize of round {number}, {quoted(written)}, is not a card."
    return InputError(cause, or_other_prizes(f"Use a number from 1 to {MAX_CARDS}, or A, J, Q or K."))


def check_as_stated(record: Record, stated: StatedRules) -> None:
    rules = record.rules
    for rule, value in stated.items():
        played = getattr(rules, rule)
        if rule == "prize_deck":
            played = played or rules.prizes
            value = value if rules.order == "listed" else tuple(sorted(value))
        if value != played:
            cause = Phrase("That game was played with {}, not {}.", Option(rule, played), value)
            raise InputError(cause, Phrase("Leave {} out.", Option(rule)))
