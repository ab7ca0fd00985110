"""What it takes to play whole games from a trimmed table."""

import logging
from functools import lru_cache

from gops_solver.game.position import Position
from gops_solver.game.rules import Rules, can_show, solved_as
from gops_solver.support.errors import NotSolved
from gops_solver.support.quantities import duration_text
from gops_solver.support.remedies import Command, Option, Phrase
from gops_solver.tablebase.manifest import WHOLE
from gops_solver.tablebase.subgame import seconds_to_solve

_WORTH_A_NOTE_SECONDS = 1.0


def what_it_lacks(rules: Rules, keep: int) -> str:
    return f"The table for {rules} keeps only positions with {keep} or more cards a hand."


def how_to_fill(rules: Rules) -> Phrase:
    fill = Command("solve", rules, keep=WHOLE)
    return Phrase(
        "{} makes it whole, and a {} in between gives it more.",
        fill,
        Option("keep"),
        page="In a terminal, {0} makes it whole.",
    )


@lru_cache(maxsize=16)
def endgame_seconds(rules: Rules, size: int, jobs: int | None) -> float:
    """The time for a dear position with hands of that size: high prizes, unlike hands, an odd lead in the balance."""
    low_cards = rules.deck[:size]
    high_cards = rules.deck[-size:]
    odd_lead = rules.cards | 1
    root = Position(low_cards, high_cards, high_cards, showing=can_show(rules, high_cards)[0], lead=odd_lead)
    return seconds_to_solve(root, solved_as(rules), jobs)


@lru_cache(maxsize=16)
def _note_once(text: str) -> None:
    logging.getLogger(__name__).info(text)


def check_endgames(rules: Rules, keep: int, jobs: int | None, max_seconds: float) -> None:
    """Refuse before a game begins, and not in the middle of it, if its end would take too long to solve."""
    seconds = endgame_seconds(rules, keep - 1, jobs)
    cost = f"{what_it_lacks(rules, keep)} Solving the rest takes about {duration_text(seconds)} for each game."
    if seconds > max_seconds:
        raise NotSolved(cost, how_to_fill(rules))
    if seconds > _WORTH_A_NOTE_SECONDS:
        _note_once(cost)
