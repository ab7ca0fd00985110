"""What the sums of a table's weights give away: which way it runs, a slipped decimal point, and running totals."""

import math
from collections.abc import Collection, Mapping
from decimal import Decimal

from gops_solver.formats.weights import Weights
from gops_solver.support.errors import InputError

_WHOLES = 1, 100
"""What chances add up to, as fractions and as percentages."""

_FINEST_ROUNDING = 1e-4  # of the whole. Finer digits are often significant ones, and a slip there changes little.
_FEW_CARDS = 3  # with no more than these, weights often rise in every row by chance


def are_alike(rows: Collection[Weights]) -> bool:
    totals = [sum(row) for row in rows]
    return are_chances(rows) or math.isclose(min(totals), max(totals), rel_tol=_FINEST_ROUNDING)


def are_chances(rows: Collection[Weights]) -> bool:
    return any(all(_adds_up_to(whole, row) for row in rows) for whole in _WHOLES)


def check(prizes: Mapping[str, Weights]) -> None:
    """Refuse weights that their author cannot have meant. Each prize's stand under the name of their place."""
    rows = prizes.values()
    for where, row in prizes.items():
        if not any(row):
            raise InputError(f"{where} has no weight above zero. Give it weights: equal ones bid at random.")
    if _are_running_totals(rows):
        raise InputError(
            "no prize's weights ever fall from one bid to the next, so they look like running totals. "
            "Give each bid its own share, so that each prize's weights add up to 1."
        )
    in_tenths = max(map(_decimals, rows)) == 1
    for whole in _WHOLES:
        others = {where: row for where, row in prizes.items() if not _adds_up_to(whole, row, in_tenths)}
        most_add_up = len(others) < len(rows) / 2
        for where, row in others.items():
            are_odds = whole == 1 and _decimals(row) == 0  # such as 3 to 1
            if most_add_up and not are_odds:
                raise InputError(
                    f"the weights in {where} add up to {sum(row):g}, and those of most prizes to {whole}. "
                    f"Look for a slipped decimal point or a cell left out, and make them add up to {whole}."
                )


def _are_running_totals(rows: Collection[Weights]) -> bool:
    never_fall = all(list(row) == sorted(row) for row in rows)
    rise = any(row[0] < row[-1] for row in rows)
    if not (never_fall and rise) or are_chances(rows):
        return False
    ends = [row[-1:] for row in rows]
    if are_alike(rows):
        return are_chances(ends)
    return are_alike(ends) or all(len(row) > _FEW_CARDS for row in rows)


def _adds_up_to(whole: int, row: Weights, in_tenths: bool = False) -> bool:
    """Within rounding: each weight may be off by half its last digit, and one more may have been rounded to zero.

    A row such as 0.5, 0.4 counts as rounded to hundredths, unless the whole table is `in_tenths`.
    """
    fewest_decimals = 2 if whole == 1 and not in_tenths else 0
    last_digit = 10.0 ** -max(_decimals(row), fewest_decimals)
    rounded = 1 + sum(weight > 0 for weight in row)
    slack = max(rounded * last_digit, len(row) * whole * _FINEST_ROUNDING) / 2
    return round(abs(sum(row) - whole) - slack, 9) <= 0


def _decimals(row: Weights) -> int:
    """The most that any of its weights needs. Twelve digits leave out the noise in a sum such as 0.1 + 0.2."""
    exponents = [int(Decimal(f"{weight:.12g}").as_tuple().exponent) for weight in row]
    return max(0, -min(exponents))
