"""Which column of a log plays which role. A heading is read as words, so `bid2`, `P2 Bid` and `their_bid` are alike."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gops_solver.formats.cells import MAX_CELL, tidy
from gops_solver.formats.records.entries import UnclearLog
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.remedies import Option, Phrase

CARD_ROLES = "prize", "bid1", "bid2"
NAME_ROLES = "player1", "player2"
RULE_ROLES = "cards", "objective", "ties", "order", "prize_deck"
POINT_ROLES = "score1", "score2", "pot"
ROLES = ("game", "round", *NAME_ROLES, *CARD_ROLES, *POINT_ROLES, *RULE_ROLES)
_DEFAULT_NAMES = "player 1", "player 2"

_WORD = re.compile(r"[^\W\d_]+|\d{1,9}")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ROLE_IN_A_ROUND = re.compile(r"(prize|bid[12])_\d{1,2}")

_KIND_OF_HEADING = {
    **{rule: rule for rule in RULE_ROLES},
    "tie rule": "ties",
    "prize order": "order",
    "prize deck": "prize_deck",
    "opponent": "player",
}
_REMARK_WORDS = {
    *("winner", "winning", "loser", "losing", "result", "outcome"),  # the winner's bid belongs to no seat
    *("note", "notes", "comment", "comments", "date", "time", "timestamp"),
}
_KIND_OF_WORD = {
    **dict.fromkeys(["prize", "prizes", "showing"], "prize"),
    **dict.fromkeys(["bid", "bids"], "bid"),
    **dict.fromkeys(["score", "scores"], "score"),
    **dict.fromkeys(["game", "match"], "game"),
    **dict.fromkeys(["round", "turn", "trick"], "round"),
    "pot": "pot",
}
_PLAYER_WORDS = {"player", "p", "name", "bot", "model", "agent"}
_FILLERS = {"card", "cards", "id", "no", "nr", "num", "number", "s", "of", "final"}
_NO_NAME = _FILLERS | _PLAYER_WORDS | _KIND_OF_WORD.keys()
_SEAT_OF_WORD = {
    "0": 0,
    **dict.fromkeys(["1", "a", "one", "first", "my", "mine", "me"], 1),
    **dict.fromkeys(["2", "b", "two", "second", "their", "theirs", "them", "opponent", "opp"], 2),
    **dict.fromkeys(["3", "c", "three", "third"], 3),
}


class Heading(NamedTuple):
    place: int
    text: str
    kind: str
    """A role without its seat, `remark`, or nothing for a column that is not known."""
    whose: str
    """The rest of the heading: the `2` of `bid2`, or a name."""
    round: int | None
    name: str
    """Whose it is, or failing that the `bot` of `bot bid`."""

    @property
    def seat(self) -> int | str:
        """As the log numbers it, or else the name."""
        return _SEAT_OF_WORD.get(self.name.lower(), self.name.lower())

    @property
    def stem(self) -> list[str]:
        """What `move_a` and `move_b` have in common, and two names do not."""
        return [word for word in self.whose.lower().split() if word not in _SEAT_OF_WORD]


@dataclass(frozen=True)
class Columns:
    headings: tuple[str, ...]
    places: dict[str, int]
    """By role. With a column for each round, the roles are `prize_1`, `bid1_1` and so on."""
    cards: tuple[list[int], ...]
    """The places of the prizes and of each player's bids, by round."""
    players: tuple[str, ...]
    """The names to use where no column gives them."""
    guessed_bids: bool
    """Whether the bids' columns were taken only because no other was left."""
    may_be_names: list[Heading]
    """The unknown columns, if a seat has no column of names."""


class ColumnOption(Option):
    """The headings for some roles: a mapping in Python, and a flag for each on the command line."""

    @property
    def as_typed(self) -> str:
        assert isinstance(self.value, dict)
        return " ".join(f"--column {shlex.quote(f'{role}={heading}')}" for role, heading in self.value.items())


def naming(roles: Iterable[str], heading: str = "HEADING") -> Option:
    return ColumnOption("columns", dict.fromkeys(roles, heading))


def which_columns(cause: str, roles: Sequence[str], headings: Iterable[str], otherwise: str = "") -> UnclearLog:
    remedy = Phrase(
        "Use {0}, or head the column{2} {1}.{3}",
        naming(roles),
        " and ".join(roles),
        "s" * (len(roles) > 1),
        otherwise,
        page="Head the column{2} {1}.",
    )
    return UnclearLog(cause, remedy, "columns", list(filter(None, headings)), roles)


def checked_columns(given: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(given, Mapping) or not all(isinstance(text, str) for text in [*given, *given.values()]):
        raise InputError(f"The columns must give a heading for a role, as in {{'bid1': 'North'}}, not {quoted(given)}.")
    for role in given:
        if tidy(role) not in ROLES and not _ROLE_IN_A_ROUND.fullmatch(tidy(role)):
            raise InputError(f"{quoted(role)} is no role of a column. Use one of: {', '.join(ROLES)}.")
    return {tidy(role): heading for role, heading in given.items()}


def likeness_to_header(cells: Sequence[str], given: Mapping[str, str]) -> tuple[int, int]:
    """More is more alike: first the columns of cards that it names, and then whether it has room for three."""
    wanted = {tidy(heading) for heading in given.values()}
    known = sum(one.kind in ("prize", "bid") or tidy(one.text) in wanted for one in _headings(cells))
    return known * (len(cells) > 1), min(len(cells), len(CARD_ROLES))


def read_header(cells: Sequence[str], given: Mapping[str, str], place: str) -> Columns:
    """`place` stands for the header in an error."""
    texts = tuple(cell.strip() for cell in cells)
    headings = _headings(cells)
    chosen = {role: _headed(text, role, headings, place) for role, text in given.items() if text.strip()}
    free = [heading for heading in headings if heading not in chosen.values()]
    unknown = [heading for heading in free if heading.kind in ("", "player")]
    is_guess = len(unknown) == 2 and "bid1" not in given and "bid2" not in given
    is_guess &= not any(heading.kind == "bid" for heading in headings)
    if is_guess:  # as in `prize,p1,p2` and `prize,Ann,Bob`
        free = [heading._replace(kind="bid") if heading in unknown else heading for heading in free]

    for role, candidates in _candidates(free, place, texts, given).items():
        plainest = [heading for heading in candidates if tidy(heading.text) == role] or candidates
        if len(plainest) > 1:
            one, other = (quoted(heading.text) for heading in plainest[:2])
            raise which_columns(f"{place}: the columns {one} and {other} say the same thing.", [role], texts)
        chosen[role] = plainest[0]

    prizes, *bids = _card_columns(chosen, place, texts)
    first, second = (seat[0] for seat in bids)
    is_by_seat = first.stem == second.stem and (first.whose or second.whose)
    names = tuple(one.text if is_guess else one.name or one.text for one in (first, second))
    used = {heading.place for heading in chosen.values()}
    has_names = all(role in chosen for role in NAME_ROLES) or any(role in given for role in NAME_ROLES)
    return Columns(
        headings=texts,
        places={role: chosen[role].place for role in sorted(chosen, key=lambda role: chosen[role].place)},
        cards=tuple([heading.place for heading in by_round] for by_round in (prizes, *bids)),
        players=_DEFAULT_NAMES if is_by_seat else names,
        guessed_bids=is_guess and bool(first.stem or second.stem),
        may_be_names=[] if has_names else [heading for heading in unknown if heading.place not in used],
    )


def _headed(text: str, role: str, headings: Sequence[Heading], place: str) -> Heading:
    found = [heading for heading in headings if tidy(heading.text) == tidy(text)]
    if len(found) != 1:
        texts = [heading.text for heading in headings]
        cause = f"{place}: {len(found) or 'no'} columns are headed {quoted(text)}, among {quoted(texts, 300)}."
        raise which_columns(cause, [role], texts)
    return found[0]


def _candidates(
    headings: Sequence[Heading], place: str, texts: Sequence[str], given: Mapping[str, str]
) -> dict[str, list[Heading]]:
    """For each role that is not given, the columns whose headings claim it. The bids say who sits where."""
    with_second = {heading.kind for heading in headings if heading.seat == 2}
    seats = {one: one.seat if one.whose or one.kind not in with_second else 1 for one in headings}  # `bid,their bid`
    bidders = list(dict.fromkeys(seats[heading] for heading in headings if heading.kind == "bid"))
    numbered: list[int | str] = [seat for seat in range(4) if seat in bidders]
    if len(numbered) > 2 and not {"bid1", "bid2"} <= given.keys():
        raise InputError(f"{place}: a log must have two players' bids, and this has more. Give JSON Lines for three.")
    in_order = numbered if len(numbered) == 2 else bidders
    if len(in_order) != 2:  # the caller names the bids, so the names and scores show how the log counts its seats
        from_zero = any(one.seat == 0 for one in headings if one.kind in ("player", "score"))
        in_order = [0, 1] if from_zero else [1, 2]

    candidates = defaultdict(list)
    for heading in headings:
        role = heading.kind
        if role in ("bid", "score", "player") and seats[heading] in in_order:
            role += str(in_order.index(seats[heading]) + 1)
        elif role == "player" and bidders and isinstance(heading.seat, int) and not given.keys() & set(NAME_ROLES):
            raise which_columns(f"{place}: the header does not show which name goes with which bid.", NAME_ROLES, texts)
        if role in ROLES:
            candidates[role if heading.round is None else f"{role}_{heading.round}"].append(heading)
    return {role: found for role, found in candidates.items() if role not in given}


def _card_columns(chosen: Mapping[str, Heading], place: str, texts: Sequence[str]) -> list[list[Heading]]:
    """A column each for the prize and the bids, or else one each for every round."""
    rounds = {int(role.partition("_")[2]) for role in chosen if _ROLE_IN_A_ROUND.fullmatch(role)}
    suffixes = [f"_{number}" for number in range(min(*rounds, 1), max(rounds) + 1)] if rounds else [""]
    for suffix in suffixes:
        if missing := [role + suffix for role in CARD_ROLES if role + suffix not in chosen]:
            cause = f"{place}: no column is known to hold {' or '.join(missing)}, among {quoted(list(texts), 300)}."
            raise which_columns(cause, missing, texts)
    return [[chosen[role + suffix] for suffix in suffixes] for role in CARD_ROLES]


def _headings(cells: Sequence[str]) -> list[Heading]:
    """Several numbered prizes mean a column for each round."""
    filled = [(place, cell.strip()) for place, cell in enumerate(cells) if cell.strip()]
    in_rounds = [_heading(place, text, by_round=True) for place, text in filled]
    plain = [_heading(place, text, by_round=False) for place, text in filled]
    if sum(heading.kind == "prize" and heading.round is not None for heading in in_rounds) < 2:
        return plain
    return [one if one.kind in ("prize", "bid") else other for one, other in zip(in_rounds, plain, strict=True)]


def _heading(place: int, text: str, by_round: bool) -> Heading:
    words = _WORD.findall(_CAMEL_HUMP.sub(" ", text[:MAX_CELL]))
    number = _take_round(words) if by_round else None
    lowered = [word.lower() for word in words]
    kinds = [_KIND_OF_WORD[word] for word in lowered if word in _KIND_OF_WORD]
    is_of_a_player = not _PLAYER_WORDS.isdisjoint(lowered)
    whose = " ".join(word for word in words if word.lower() not in _NO_NAME)
    if _REMARK_WORDS.intersection(lowered):
        kind = "remark"
    elif kinds in (["bid"], ["score"]) or (len(kinds) == 1 and not whose and not is_of_a_player):
        kind = kinds[0]
    elif not kinds and whose.lower() in ("mine", "theirs"):
        kind = "bid"
    else:
        kind = _KIND_OF_HEADING.get(" ".join(lowered), "player" if is_of_a_player and not kinds else "")
    name = whose or " ".join(word for word in words if word.lower() in _PLAYER_WORDS - {"name"})
    return Heading(place, text, kind, whose, number, name)


def _take_round(words: list[str]) -> int | None:
    """Take the words that name a round out of the list: as in `round 3 prize`, or else the last number."""
    numbers = [at for at, word in enumerate(words) if word.isdecimal() and len(word) <= 2]
    for at in numbers:
        if at and words[at - 1].lower() in ("r", "round"):
            del words[at - 1]
            return int(words.pop(at - 1))
    return int(words.pop(numbers[-1])) if numbers else None
