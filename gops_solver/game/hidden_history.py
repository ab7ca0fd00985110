"""What a player has seen of a game with hidden bids: as people type it, and whether it can have happened."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from gops_solver.game.cards import MAX_TEXT, Cards, as_distinct_cards, parse_card
from gops_solver.game.position import check_in_deck, check_prizes
from gops_solver.game.prizes import as_prizes, not_among, parse_prize
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules, can_show, prize_name, prize_names
from gops_solver.game.scoring import LOST, OUTCOMES, TIED, WON, outcome_of
from gops_solver.game.view import SeenRound, View
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.quantities import whole_number
from gops_solver.support.remedies import Option, Phrase

_WORDS = {WON: "won", TIED: "tied", LOST: "lost"}
_SPELLINGS = {WON: ("won", "win", "w"), TIED: ("tied", "tie", "t"), LOST: ("lost", "loss", "lose", "l")}
_OUTCOME_OF_WORD = {word: outcome for outcome, words in _SPELLINGS.items() for word in words}


def history_text(seen: Iterable[Sequence[int]]) -> str:
    """Such as `5:4:won 4:1:lost`."""
    return " ".join([f"{prize}:{bid}:{_WORDS[outcome]}" for prize, bid, outcome in seen])


def moment_text(seen: Sequence[Sequence[int]], showing: int, rules: Rules) -> str:
    when = f"after {history_text(seen)}" if seen else "in the first round"
    return f"{prize_name(rules, showing)} showing {when}"


def parse_history(text: str) -> list[SeenRound]:
    """Rounds typed as `prize:my bid:outcome`, with commas or spaces between them."""
    if len(text) > MAX_TEXT:
        raise InputError(f"A history can be {MAX_TEXT} characters long at most. Type it like 5:4:won,4:1:lost.")
    plain = re.sub(r"\s*:\s*", ":", unicodedata.normalize("NFKC", text).lower())
    return [_parsed_round(word) for word in re.findall(r"[^\s,;]+", plain)]


def _parsed_round(word: str) -> SeenRound:
    match word.split(":"):
        # A number is no outcome here: it could be meant as the other player's bid.
        case [prize, bid, outcome] if outcome in _OUTCOME_OF_WORD:
            return SeenRound(parse_prize(prize), parse_card(bid), _OUTCOME_OF_WORD[outcome])
    raise InputError(f"{quoted(word)} is not a round. Give the prize, my bid, and won, tied or lost, as in 5:4:won.")


def view_after(history: Iterable[Iterable[int]], showing: int | None, rules: Rules) -> View:
    """The view after a caller's rounds, which are checked. `showing` may be None if only one prize can show."""
    seen = _checked_rounds(history, rules)
    prizes = [played.prize for played in seen]
    if len(seen) == rules.cards:
        raise InputError(
            f"The game is over after {rules.cards} rounds. Give only the rounds before the bid in question."
        )
    game = Game(rules, [*prizes, _sure_prize(prizes, rules) if showing is None else showing])
    for played, reply in zip(seen, possible_replies(seen, rules), strict=True):
        game.play((played.bid, reply))
    return game.view(0)


def _checked_rounds(history: Any, rules: Rules) -> list[SeenRound]:
    try:
        seen = [SeenRound(*played) for played in history]
    except TypeError:
        raise InputError(
            f"A history is a list with (prize, my bid, outcome) for each round, not {quoted(history)}."
        ) from None
    for played in seen:
        if whole_number(played.outcome, "An outcome") not in OUTCOMES:
            raise InputError(f"{played.outcome} is no outcome. Use 1 for won, 0 for tied and -1 for lost.")
    check_prizes(as_prizes([played.prize for played in seen], "The list of prizes"), rules)
    check_in_deck(as_distinct_cards([played.bid for played in seen], "The list of my bids"), rules)
    return seen


def _sure_prize(shown: list[int], rules: Rules) -> int:
    candidates = can_show(rules, tuple(not_among(rules.prizes, shown)))
    if len(set(candidates)) > 1:
        remedy = Phrase("Say which with {}.", Option("showing"))
        raise InputError(f"Any of the prizes {prize_names(rules, candidates)} could be showing.", remedy)
    return candidates[0]


def possible_replies(seen: Sequence[SeenRound], rules: Rules) -> Cards:
    """Bids of the other player that give these outcomes, a card for each round.

    If any do, these do: ties take my own cards, my wins beat the lowest of the rest, and my losses meet the highest.
    """
    bids = {outcome: sorted(played.bid for played in seen if played.outcome == outcome) for outcome in OUTCOMES}
    untied = [card for card in rules.deck if card not in bids[TIED]]
    reply_to = {bid: bid for bid in bids[TIED]}
    reply_to.update(zip(bids[WON], untied, strict=False))
    reply_to.update(zip(reversed(bids[LOST]), reversed(untied), strict=False))
    if any(outcome_of(played.bid, reply_to[played.bid]) != played.outcome for played in seen):
        raise InputError(
            f"No bids of the other player give the history {history_text(seen)}, since they can bid each card only "
            "once. Check my bids and the outcomes."
        )
    return tuple(reply_to[played.bid] for played in seen)
