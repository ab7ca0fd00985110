"""The header of a CSV file of games: which columns hold what."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from gops_solver.formats.cells import tidy
from gops_solver.formats.records.csv_headings import RULE_HEADINGS, SEAT_TAGS, Heading, headings_in
from gops_solver.support.errors import InputError, quoted

USUAL_HEADINGS = "game, round, player1, player2, prize, bid1, bid2"
DEFAULT_NAMES = "player 1", "player 2"

Columns = tuple[int, ...]


@dataclass(frozen=True)
class Header:
    """Columns by their place in a row. Prizes and bids have one column, or one for each round. Pairs go by seat."""

    cells: tuple[str, ...]
    prizes: Columns
    bids: tuple[Columns, Columns]
    players: tuple[str, str]
    """The names to use where no column gives them."""
    names: Columns
    scores: Columns
    game: int | None
    round: int | None
    rules: dict[str, int]


def names_a_prize(cells: Sequence[str]) -> bool:
    return any(heading.kind == "prize" for heading in headings_in(cells, by_round=True))


def read_header(cells: Sequence[str]) -> Header:
    by_round = sum(heading.kind == "prize" for heading in headings_in(cells, by_round=True)) > 1
    found: dict[str, list[Heading]] = defaultdict(list)
    for heading in headings_in(cells, by_round):
        found[heading.kind].append(heading)
    if not found["bid"]:  # as in `prize,p1,p2` and `prize,Ann,Bob`
        found["bid"] = found.pop("player", []) or found["other"]

    bids = _by_seat(found["bid"])
    if len(bids) != 2 or len(found["prize"]) != len(bids[0]) or len(bids[0]) != len(bids[1]):
        raise InputError(
            "The header must have a column for the prize and one for each of two players' bids.",
            f"Name the columns like this: {USUAL_HEADINGS}.",
        )
    _check_rounds([found["prize"], *bids])
    first, second = (seat[0].tag for seat in bids)
    is_numbered = first.lower() in SEAT_TAGS and second.lower() in SEAT_TAGS
    names = _paired_with(bids, found["player"])
    if not names and any(heading.tag.lower() in SEAT_TAGS for heading in found["player"]):
        raise InputError(
            "The header does not show which name goes with which bid.", f"Name the columns like this: {USUAL_HEADINGS}."
        )
    return Header(
        cells=tuple(map(tidy, cells)),
        prizes=_in_round_order(found["prize"]),
        bids=(_in_round_order(bids[0]), _in_round_order(bids[1])),
        players=DEFAULT_NAMES if is_numbered else (first, second),
        names=names,
        scores=_paired_with(bids, found["score"]),
        game=_only(found["game"], cells),
        round=_only(found["round"], cells),
        rules={rule: column for rule in RULE_HEADINGS if (column := _only(found[rule], cells)) is not None},
    )


def _by_seat(headings: list[Heading]) -> list[list[Heading]]:
    """The columns of each player. Players who go by their names sit in the order of their columns."""
    by_tag: dict[str, list[Heading]] = defaultdict(list)
    for heading in headings:
        by_tag[heading.tag.lower()].append(heading)
    is_numbered = by_tag.keys() <= SEAT_TAGS.keys()
    return [by_tag[tag] for tag in (sorted(by_tag, key=SEAT_TAGS.__getitem__) if is_numbered else by_tag)]


def _paired_with(bids: list[list[Heading]], headings: list[Heading]) -> Columns:
    """For each seat the one of these columns that is tagged as its bids are, or none at all."""
    columns = {_seat_key(heading): heading.column for heading in headings}
    seats = [_seat_key(seat[0]) for seat in bids]
    if len(headings) != len(seats) or columns.keys() != set(seats) or len(columns) != len(seats):
        return ()
    return tuple(columns[seat] for seat in seats)


def _seat_key(heading: Heading) -> int | str:
    return SEAT_TAGS.get(heading.tag.lower(), heading.tag.lower())


def _check_rounds(prizes_and_bids: list[list[Heading]]) -> None:
    if len(prizes_and_bids[0]) == 1:
        return
    rounds = [sorted(heading.round or 0 for heading in headings) for headings in prizes_and_bids]
    first = min(rounds[0][0], 1)
    if any(numbers != list(range(first, first + len(numbers))) for numbers in rounds):
        raise InputError(
            "The header has several columns for the prize, but not one of each kind for each round.",
            "Name them prize_1, bid1_1, bid2_1, prize_2 and so on.",
        )


def _in_round_order(headings: list[Heading]) -> Columns:
    return tuple(heading.column for heading in sorted(headings, key=lambda heading: heading.round or 0))


def _only(headings: list[Heading], cells: Sequence[str]) -> int | None:
    if len(headings) > 1:
        one, other = (quoted(cells[heading.column]) for heading in headings[:2])
        raise InputError(f"The columns {one} and {other} say the same thing. Rename or remove one.")
    return headings[0].column if headings else None
