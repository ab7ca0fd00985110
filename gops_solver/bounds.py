"""An error bound for people to read."""

from decimal import ROUND_UP, Context


def bound_text(bound: float) -> str:
    """The bound in two digits, rounded up so that it still holds."""
    return f"{Context(2, ROUND_UP).create_decimal(bound):.1e}" if bound else "0"
