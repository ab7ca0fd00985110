"""The lines between us and the process of a bot's file. Both ends come from one version of the package.

The first question says what to load, and each later one has a view or many. Questions are pickled, which is several
times quicker than JSON. Answers are JSON, so that reading what a bot sends can run no code.
"""

import json
import math
import pickle
from binascii import a2b_base64, b2a_base64
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from gops_solver.game.hidden_view import hidden_view, seen_rounds
from gops_solver.game.rules import Rules
from gops_solver.game.view import Bid, Round, View
from gops_solver.players.player import IllegalBid, Mix, SoundMix
from gops_solver.support.errors import Cancelled, DamagedTable, GopsError, InputError, NotSolved

ONE_VIEW, VIEWS, WATCHED_VIEWS = range(3)
"""The kinds of question."""

_ERRORS: dict[str, type[Exception]] = {
    kind.__name__: kind
    for kind in (IllegalBid, NotSolved, InputError, DamagedTable, Cancelled, GopsError)  # the narrower kinds first
}
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_rules = lru_cache(Rules)
_round = lru_cache(maxsize=2**14)(Round._make)  # finding a round is quicker than making one


def as_question(message: Any) -> bytes:
    return b2a_base64(pickle.dumps(message), newline=False)


def from_question(line: bytes) -> Any:
    return pickle.loads(a2b_base64(line))


def as_answer(message: Any) -> bytes:
    return _encode(message).encode("ascii")


def from_answer(line: bytes) -> Any:
    return json.loads(line.decode("ascii"))


def packed_view(view: View) -> Sequence[Any]:
    """Plain tuples, since a class would be looked up by its name for every question."""
    variant = tuple(vars(view.rules).values())
    if view.rules.hidden_bids:
        return variant, tuple(map(tuple, seen_rounds(view))), view.showing
    return variant, view.hands, view.prizes, view.showing, view.scores, view.pot, tuple(map(tuple, view.history))


def unpacked_view(packed: Sequence[Any]) -> View:
    rules = _rules(*packed[0])
    if rules.hidden_bids:
        return hidden_view(rules, *packed[1:])
    _, hands, prizes, showing, scores, pot, history = packed
    return View(rules, hands, prizes, showing, scores, pot, tuple(map(_round, history)))


def packed_mix(mix: Mix, view: View) -> int | list[float]:
    """A sure card, or the probability of each card in the hand."""
    return int(next(iter(mix))) if len(mix) == 1 else [float(mix.get(card, 0.0)) for card in view.mine]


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
