"""What it takes to play whole games from a trimmed table."""

from gops_solver.game.rules import Rules
from gops_solver.support.remedies import Command, Option, Phrase
from gops_solver.tablebase.manifest import WHOLE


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
