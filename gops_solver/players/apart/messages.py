"""The lines between us and the process of a bot's file. They are JSON, so reading one can run no code.

The first question says what to load, and each later one lists views. Both ends come from one version of the package.
"""

import json
import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import starmap
from typing import Any

from gops_solver.errors import Cancelled, DamagedTable, GopsError, InputError, NotSolved
from gops_solver.game.hidden_view import hidden_view, seen_rounds
from gops_solver.game.rules import Rules
from gops_solver.game.view import Bid, Round, View
from gops_solver.players.player import IllegalBid, Mix, SoundMix

_ERRORS: dict[str, type[Exception]] = {
    kind.__name__: kind
    for kind in (IllegalBid, NotSolved, InputError, DamagedTable, Cancelled, GopsError)  # the narrower kinds first
}
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_rules = lru_cache(Rules)


def as_line(message: Any) -> bytes:
    return _encode(message).encode("ascii")


def from_line(line: bytes) -> Any:
    return json.loads(line.decode("ascii"))


def packed_view(view: View) -> Sequence[Any]:
    variant = tuple(vars(view.rules).values())
    if view.rules.hidden_bids:
        return variant, seen_rounds(view), view.showing
    return variant, view.hands, view.prizes, view.showing, view.scores, view.pot, view.history


def unpacked_view(packed: Sequence[Any]) -> View:
    rules = _rules(*packed[0])
    if rules.hidden_bids:
        return hidden_view(rules, *packed[1:])
    _, hands, prizes, showing, scores, pot, history = packed
    rounds = tuple(starmap(_round, [(prize, *bids) for prize, bids in history]))
    return View(rules, tuple(map(tuple, hands)), tuple(prizes), showing, tuple(scores), pot, rounds)


@lru_cache(maxsize=2**14)  # finding a round is quicker than making one
def _round(prize: int, *bids: int) -> Round:
    return Round(prize, bids)


def packed_mix(mix: Mix, view: View) -> int | list[float]:
    """A sure card, or the probability of each card in the hand."""
    return next(iter(mix)) if len(mix) == 1 else [mix.get(card, 0.0) for card in view.mine]


def unpacked_bid(packed: int | list[float], view: View) -> Bid:
    """A mix is checked but not scaled again, so that a file plays to the last bit as its function would."""
    if not isinstance(packed, list):
        return packed
    if not (min(packed) >= 0 and math.isclose(sum(packed), 1)):
        raise ValueError("not probabilities")
    return SoundMix({card: chance for card, chance in zip(view.mine, packed, strict=True) if chance})


def packed_error(error: BaseException) -> tuple[str, str]:
    return next(name for name, kind in _ERRORS.items() if isinstance(error, kind)), str(error)


def unpacked_error(packed: Sequence[str]) -> Exception:
    name, text = packed
    return _ERRORS[name](text)
