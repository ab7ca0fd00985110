"""Per-prize tables as the thresholds of Shawn Hunneyman's Lisp player.

    ( set-card-list '6 '( 5 10 15 20 25 30 35 40 50 60 70 80 100 ) )

The player draws a whole number from 1 to 130 and bids the card of the last threshold not above it, or the ace if
there is none. So a weight is a whole number of draws, and a mix is rounded to 130ths on its way out.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from gops_solver.formats.cells import prize_in, tidy
from gops_solver.formats.prize_tables.table import STAMP, Line, PrizeTable, Reading, check_stamp, deck_columns
from gops_solver.formats.weights import Weights, weight_in
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import located

DRAWS = 130

_COMMENT = re.compile(r";.*|#\|(?s:.*?)(\|#|\Z)")
_QUOTE = "['`\u2018\u2019]"  # word processors curl it
_FORM = re.compile(
    rf"""
    \( \s* set-card-list \s+
    {_QUOTE}? (?P<prize>-?[\w.]++) \s*
    {_QUOTE}? \s*+ \( (?P<thresholds>[^()]*) \)
    \s* \)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NOT_BLANK = re.compile(r"\S")
_COMMENT_WIDTH = 100
_HOW_TO_PLAY = (
    f"To bid, draw a whole number from 1 to {DRAWS} and take the card of the last threshold not above it. "
    "If that card is gone, choose among the cards in hand in proportion to how many numbers each has. "
    "If none of them has any, choose among them evenly: just drawing again would then never end."
)


def weights_of(thresholds: Sequence[int]) -> Weights:
    """How many draws give each card."""
    starts = [1, *(max(threshold, 1) for threshold in thresholds[1:]), DRAWS + 1]
    return tuple(float(end - start) for start, end in pairwise(starts))


def _draws(weights: Weights) -> list[int]:
    """A mix in whole draws. The draws left over go to the largest remainders, so no card is off by a whole one."""
    shares = [DRAWS * weight / sum(weights) for weight in weights]
    draws = [int(share) for share in shares]
    left_over = DRAWS - sum(draws)
    by_remainder = sorted(range(len(shares)), key=lambda index: shares[index] % 1, reverse=True)
    for index in by_remainder[:left_over]:
        draws[index] += 1
    return draws


def caveat(table: PrizeTable) -> str:
    moved = max(
        abs(draws / DRAWS - weight / sum(weights))
        for weights in table.rows.values()
        for draws, weight in zip(_draws(weights), weights, strict=True)
    )
    return f"Thresholds are for a draw from 1 to {DRAWS}: rounding to them moved a probability by up to {moved:.4f}."


def write(table: PrizeTable) -> str:
    comments = table.title, *table.notes, _HOW_TO_PLAY, STAMP
    lines = [f"; {line}" for text in comments for line in textwrap.wrap(text, _COMMENT_WIDTH)]
    for prize, weights in table.rows.items():
        thresholds = accumulate(_draws(weights)[:-1], initial=1)
        lines.append(f"( set-card-list '{prize} '( {' '.join(map(str, thresholds))} ) )")
    return "\n".join(lines) + "\n"


def read(text: str, rules: Rules) -> Reading:
    check_stamp(text)
    return Reading(list(_rows(text)), deck_columns(rules), {"prize": "its form"})


def _rows(text: str) -> Iterator[Line]:
    code = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)  # every line keeps its number
    line = 1
    end = 0
    while next_code := _NOT_BLANK.search(code, end):
        start = next_code.start()
        line += code.count("\n", end, start)
        form = _FORM.match(code, start)
        prize = prize_in(form["prize"]) if form else None
        if not form or prize is None or not form["thresholds"].strip():
            found = quoted(code[start:].partition("\n")[0])
            raise InputError(f"row {line}: cannot read {found}. Write it like ( set-card-list '2 '( 1 40 100 ) ).")
        thresholds = _thresholds(form["thresholds"], f"row {line} (prize {prize})")
        yield Line(f"row {line}", prize, weights_of(thresholds))
        line += form[0].count("\n")
        end = form.end()


def _thresholds(text: str, where: str) -> list[int]:
    thresholds = [0]
    for bid, word in enumerate(tidy(text).split(), 1):
        with located(f"{where}, column for bid {bid}"):
            threshold = weight_in(word, ".")
            if not threshold.is_integer() or not thresholds[-1] <= threshold <= DRAWS + 1:
                raise InputError(
                    f"{quoted(word)} is no threshold. Give a whole number from {thresholds[-1]} to {DRAWS + 1}: "
                    f"thresholds never fall, and the draw is from 1 to {DRAWS}."
                )
        thresholds.append(int(threshold))
    return thresholds[1:]
