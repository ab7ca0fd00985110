"""What one heading in a CSV file of games means, however it is spelt: `bid2`, `P2 Bid` and `their_bid` are alike."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gops_solver.formats.cells import MAX_CELL, tidy

RULE_HEADINGS = "cards", "objective", "ties", "order"
_WORD = re.compile(r"[^\W\d_]+|\d{1,9}")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FILLERS = {"card", "cards", "id", "no", "nr", "num", "number", "s", "of", "final"}
_KIND_BY_WORD = {
    **dict.fromkeys(["prize", "prizes", "showing"], "prize"),
    **dict.fromkeys(["bid", "bids"], "bid"),
    **dict.fromkeys(["score", "scores"], "score"),
    **dict.fromkeys(["game", "match"], "game"),
    **dict.fromkeys(["round", "turn", "trick"], "round"),
}
_PLAYER_WORDS = {"player", "p", "name"}
# Of two such tags, the one with the lower number sits first.
SEAT_TAGS = {
    "0": 0,
    **dict.fromkeys(["", "1", "a", "one", "first", "my", "mine", "me"], 1),
    **dict.fromkeys(["2", "b", "two", "second", "their", "theirs", "them", "opponent", "opp"], 2),
    **dict.fromkeys(["3", "c", "three", "third"], 3),
}


class Heading(NamedTuple):
    column: int
    kind: str
    """A rule, a value of `_KIND_BY_WORD`, `player` or `other`."""
    tag: str
    """The rest of the heading as it was typed, which says whose column it is: the `2` of `bid2`, or a name."""
    round: int | None


def headings_in(cells: Sequence[str], by_round: bool) -> list[Heading]:
    return [_heading(column, cell, by_round) for column, cell in enumerate(cells) if _WORD.search(cell)]


def _heading(column: int, cell: str, by_round: bool) -> Heading:
    """With `by_round`, a heading may name a round: as in `round 3 prize`, or else by its last number."""
    if tidy(cell) in RULE_HEADINGS:
        return Heading(column, tidy(cell), "", None)
    words = _WORD.findall(_CAMEL_HUMP.sub(" ", cell[:MAX_CELL]))
    number = _take_round(words) if by_round else None
    kinds = [_KIND_BY_WORD[word.lower()] for word in words if word.lower() in _KIND_BY_WORD]
    is_a_player = any(word.lower() in _PLAYER_WORDS for word in words)
    meaningless = _FILLERS | _PLAYER_WORDS | _KIND_BY_WORD.keys()
    tag = " ".join(word for word in words if word.lower() not in meaningless)

    if kinds in (["bid"], ["score"]) or (len(kinds) == 1 and not tag and not is_a_player):
        return Heading(column, kinds[0], tag, number)
    if not kinds and tag.lower() in ("mine", "theirs"):
        return Heading(column, "bid", tag, number)
    if by_round and number is not None:
        return _heading(column, cell, by_round=False)  # its number is no round, as in `player1`
    if not kinds and tag.lower() in SEAT_TAGS and (is_a_player or tag.lower() in ("opponent", "me", "them")):
        return Heading(column, "player", tag, None)
    return Heading(column, "other", cell.strip(), None)


def _take_round(words: list[str]) -> int | None:
    """Take the words that name a round out of the list."""
    numbers = [at for at, word in enumerate(words) if word.isdecimal()]
    for at in numbers:
        if at and words[at - 1].lower() in ("r", "round"):
            number = int(words[at])
            del words[at - 1 : at + 1]
            return number
    return int(words.pop(numbers[-1])) if numbers else None
