"""The line that asks: `bid cards=5 objective=points ... showing=5 lead=1 pot=0 history=4:5:4,3:3:1`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from gops_solver.game.cards import Cards, parse_card, parse_cards
from gops_solver.game.position import LeadNeeded, Position, cards_tell_the_score, with_score, with_sure_prize
from gops_solver.game.prizes import parse_prize, parse_prizes
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import lead_counts
from gops_solver.game.view import Round, View, view_of
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import BYTE_ORDER_MARK

MAX_QUESTION = 10_000  # characters

_RULE_KEYS = "cards", "objective", "ties", "order", "prize_deck"
_POSITION_KEYS = "mine", "theirs", "prizes", "showing", "lead", "pot"
_KEYS = *_RULE_KEYS, *_POSITION_KEYS, "history"
_WHOLE_NUMBER = re.compile(r"([-+]?[0-9]{1,9})(\.0*)?")

_cards_in = lru_cache(maxsize=2**14)(parse_cards)
_card_in = lru_cache(maxsize=2**6)(parse_card)
_prizes_in = lru_cache(maxsize=2**14)(parse_prizes)
_prize_in = lru_cache(maxsize=2**6)(parse_prize)


@lru_cache(maxsize=2**14)
def _listed(cards: Cards) -> str:
    return ",".join(map(str, cards))


def read_question(line: str, own_rules: Rules, plays_to_win: Callable[[Rules], bool] = lead_counts) -> View:
    """A rule that is left out is as in `own_rules`. The rest of the position is then as the history leaves it.

    A player that `plays_to_win` under the question's rules needs the lead, even where those are for points.
    """
    given = _keys_in(line)
    rules = _rules(given, own_rules)
    game = _replayed(given.get("history", ""), rules)
    position = with_sure_prize(_position(given, game, plays_to_win), rules)
    if position.showing is None:
        raise InputError("No prize is showing. Say which of the prizes left is, as in showing=5.")
    view = view_of(position, rules)
    if not game.history:
        return view
    _check_cards_against_history(position, game)
    # Only the history knows of discarded points. A lead of its own, such as a handicap, overrules it.
    agrees = (position.lead, position.pot) == (_lead_in(game), game.pot)
    return replace(view, scores=game.scores if agrees else view.scores, history=game.history)


def _keys_in(line: str) -> dict[str, str]:
    if len(line) > MAX_QUESTION:
        raise InputError(f"The line is longer than {MAX_QUESTION:,} characters. Ask one question a line.")
    words = line.lstrip(BYTE_ORDER_MARK).lower().split()  # Lisp prints its symbols in capitals
    if words[:1] != ["bid"]:
        raise InputError(f"{quoted(line.strip())} is no question. Begin it with bid, as in: bid showing=5")
    given = {}
    for word in words[1:]:
        key, equals, value = word.partition("=")
        if not (key and equals):
            raise InputError(f"{quoted(word)} is not key=value. Write it without spaces, as in mine=1,2,4.")
        key = key.replace("-", "_")
        if key == "hidden_bids":
            if value not in ("0", "false", "no"):
                raise InputError("The protocol is for open bids only. Leave hidden_bids out.")
        elif key not in _KEYS:  # passing over it would answer another question
            raise InputError(f"{quoted(key)} is no key. The keys are {', '.join(_KEYS)}.")
        if key in given:
            raise InputError(f"{key} is given twice. Give it once.")
        given[key] = value
    return given


def _rules(given: Mapping[str, str], own_rules: Rules) -> Rules:
    changes: dict[str, Any] = {key: given[key] for key in _RULE_KEYS if key in given}
    if "prize_deck" in given:
        changes["prize_deck"] = deck = _prizes_in(given["prize_deck"]) or None
        changes["cards"] = len(deck) if deck else own_rules.cards
    elif given.get("order") == "listed" != own_rules.order and own_rules.prize_deck:
        raise InputError("order=listed needs the prizes in that order. Give them as in prize_deck=3,-1,2.")
    if "cards" in given:
        changes["cards"] = _number(given, "cards")
    return replace(own_rules, **changes)


def _number(given: Mapping[str, str], key: str) -> int:
    if not (number := _WHOLE_NUMBER.fullmatch(given[key])):
        raise InputError(f"{key} is {quoted(given[key])}. Give a whole number of at most nine digits.")
    return int(number[1])


def _replayed(history: str, rules: Rules) -> Game:
    rounds = [_round(text) for text in history.split(",")] if history else []
    try:
        game = Game(rules, [played.prize for played in rounds])
        for played in rounds:
            game.play(played.bids)
    except InputError as error:
        raise error.within("The history is no legal game. ") from None
    return game


def _round(text: str) -> Round:
    cards = text.split(":")
    if len(cards) != 3:
        raise InputError(f"{quoted(text)} is no round of the history. Write prize:my bid:their bid, as in 4:5:4.")
    prize, *bids = cards
    return Round(_prize_in(prize), tuple(map(_card_in, bids)))


def _cards_left(game: Game) -> dict[str, Cards]:
    mine, theirs = game.hands
    return {"mine": mine, "theirs": theirs, "prizes": game.prizes}


def _lead_in(game: Game) -> int:
    return round(game.scores[0] - game.scores[1])


def _position(given: Mapping[str, str], game: Game, plays_to_win: Callable[[Rules], bool]) -> Position:
    left = _cards_left(game)
    mine, theirs = (_cards_in(given[key]) if key in given else left[key] for key in ("mine", "theirs"))
    prizes = _prizes_in(given["prizes"]) if "prizes" in given else game.prizes
    position = Position(mine, theirs, prizes, showing=_prize_in(given["showing"]) if given.get("showing") else None)
    score = {"lead": _lead_in(game), "pot": game.pot} if game.history else {}
    score |= {key: _number(given, key) for key in ("lead", "pot") if key in given}
    rules = game.rules
    if "lead" not in score and not cards_tell_the_score(position, rules) and plays_to_win(rules):
        rules = replace(rules, objective="win")
    try:
        return with_score(position, rules, **score)
    except LeadNeeded as error:
        raise InputError(error.cause, "Give my score less theirs, as in lead=-3, or the history.") from None


def _check_cards_against_history(position: Position, game: Game) -> None:
    for key, left in _cards_left(game).items():
        if getattr(position, key) != left:
            raise InputError(f"The history leaves {key}={_listed(left)}. Correct one of the two, or leave one out.")
