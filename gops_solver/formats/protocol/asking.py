"""The line that we ask with: `bid cards=5 objective=points ... showing=5 lead=1 pot=0 history=4:5:4,3:3:1`."""

from functools import cache, lru_cache
from typing import Any

from gops_solver.game.cards import Cards
from gops_solver.game.rules import Rules
from gops_solver.game.view import OwnBid, OwnHand, Round, View, hidden_round, open_round

_REMEMBERED_ROUNDS = 2**14
_REMEMBERED_HISTORIES = 2**13  # a question mostly adds one round to an earlier one


def question_of(view: View, whole: bool = False) -> str:
    """For two players and open bids. A `whole` question serves any game, and has the scores, as a bot's file needs.

    There `theirs` has each other hand that may be seen, with a slash between, and with hidden bids a round's outcome
    takes the place of their bid.
    """
    rules = view.rules
    theirs = "" if rules.hidden_bids else "/".join(map(_listed, view.hands[1:]))
    deck = f"prize_deck={_listed(rules.prize_deck)} " if rules.prize_deck else ""
    question = (
        f"bid cards={rules.cards} objective={rules.objective} ties={rules.ties} order={rules.order} {deck}"
        f"mine={_listed(view.hands[0])} theirs={theirs} prizes={_listed(view.prizes)} showing={view.showing} "
        f"lead={view.lead} pot={view.pot} history={_history_text(view.history)}"
    )
    return f"{question} scores={','.join(map(str, view.scores))}" if whole else question


def view_in(keys: str, rules: Rules) -> View:
    """From the keys of a whole question. It is our own, so nothing is checked."""
    *_, mine, theirs, prizes, showing, _, pot, history, scores = keys.split()
    hands: Any = OwnHand(_hands(mine)[0]) if rules.hidden_bids else _hands(mine) + _hands(theirs)
    past = _history(history.removeprefix("history="), rules.hidden_bids)
    return View(rules, hands, _hands(prizes)[0], _numbers(showing)[0], _numbers(scores), _numbers(pot)[0], past)


@cache
def _listed(cards: Cards) -> str:
    return ",".join(map(str, cards))


@lru_cache(_REMEMBERED_HISTORIES)
def _history_text(history: tuple[Round, ...]) -> str:
    if len(history) < 2:
        return "".join(map(_round_text, history))
    return f"{_history_text(history[:-1])},{_round_text(history[-1])}"


@lru_cache(_REMEMBERED_HISTORIES)
def _history(text: str, is_hidden: bool) -> tuple[Round, ...]:
    if not text:
        return ()
    earlier, _, last = text.rpartition(",")
    return *_history(earlier, is_hidden), _hidden_round(last) if is_hidden else _open_round(last)


@lru_cache(_REMEMBERED_ROUNDS)
def _round_text(played: Round) -> str:
    bids: Any = played.bids
    figures = (bids.mine, bids.outcome) if isinstance(bids, OwnBid) else bids
    return ":".join(map(str, (played.prize, *figures)))


@cache
def _hands(word: str) -> tuple[Cards, ...]:
    return tuple(tuple(map(int, hand.split(","))) for hand in word.partition("=")[2].split("/"))


@lru_cache(_REMEMBERED_ROUNDS)
def _numbers(word: str) -> tuple[Any, ...]:
    return tuple(float(text) if "." in text else int(text) for text in word.partition("=")[2].split(","))


@lru_cache(_REMEMBERED_ROUNDS)
def _open_round(text: str) -> Round:
    prize, *bids = map(int, text.split(":"))
    return open_round(prize, tuple(bids))


@lru_cache(_REMEMBERED_ROUNDS)
def _hidden_round(text: str) -> Round:
    return hidden_round(*map(int, text.split(":")))
