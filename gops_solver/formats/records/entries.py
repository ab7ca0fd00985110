"""What every reader of games yields, so that its caller can choose between refusing a faulty game and skipping it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from gops_solver.game.cards import Cards, card_name
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError
from gops_solver.support.quantities import counted
from gops_solver.support.remedies import Option, Phrase

StatedRules = Mapping[str, Any]
"""Some fields of `Rules`, for games that do not say how they were played."""

_SCORE_TOLERANCE = 0.01  # a third of a prize may have been rounded


class Entry(NamedTuple):
    """A game of a file, or what is wrong with it. An error names its own place."""

    line: int
    game: Record | InputError


def faulty(name: str, line: int, error: InputError) -> Entry:
    return Entry(line, error.within(f"{name}, line {line}: "))


def stated_rules(**given: Any) -> StatedRules:
    """Those that are not None, checked."""
    stated = {rule: value for rule, value in given.items() if value is not None}
    Rules(**stated)
    return stated


def record_of_cards(stated: StatedRules, players: tuple[str, str], prizes: Cards, bids: tuple[Cards, Cards]) -> Record:
    """Unless the deck is stated, the game must be whole, and has as many cards as rounds."""
    highest = max(prizes + bids[0] + bids[1], default=1)
    if "cards" not in stated and 0 < len(prizes) == len(bids[0]) == len(bids[1]) < highest:
        remedy = Phrase(
            "Give every round, or the deck size with {} if the game was broken off.",
            Option("cards"),
            page="Give every round, or the deck size in a column named cards if the game was broken off.",
        )
        raise InputError(f"The game has {counted(len(prizes), 'round')} but holds the {card_name(highest)}.", remedy)
    return Record(replace(Rules(cards=highest), **stated), players, prizes, bids)


def check_as_stated(record: Record, stated: StatedRules) -> None:
    for rule, value in stated.items():
        if value != (played := getattr(record.rules, rule)):
            cause = Phrase("That game was played with {}, not {}.", Option(rule, played), value)
            raise InputError(cause, Phrase("Leave {} out.", Option(rule)))


def has_scores(record: Record, scores: list[float]) -> bool:
    if len(scores) != len(record.scores):
        return False
    return all(abs(one - other) < _SCORE_TOLERANCE for one, other in zip(scores, record.scores, strict=True))
