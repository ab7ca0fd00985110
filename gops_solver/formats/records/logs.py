"""The games of a log, which has a row for each round or for each game, and the questions that it leaves open.

game,round,player1,player2,prize,bid1,bid2        player1,player2,prizes,bids1,bids2
1,1,Ann,Bob,2,1,2                                 Ann,Bob,2 1,1 2,2 1
1,2,Ann,Bob,1,2,1
"""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, combinations
from operator import add, eq
from typing import Any, Literal, get_args

from gops_solver.formats.cells import Row, card_in, prize_in, tidy
from gops_solver.formats.records.columns import (
    NAME_ROLES,
    POINT_ROLES,
    RULE_ROLES,
    Columns,
    Heading,
    naming,
    which_columns,
)
from gops_solver.formats.records.entries import (
    SCORE_TOLERANCE,
    Entry,
    StatedRules,
    UnclearLog,
    check_bids,
    faulty,
    no_prize,
    or_other_prizes,
    record_of_cards,
)
from gops_solver.formats.records.rows import GamesOnDisk, cards_in, differs, holds_whole_game, number_in
from gops_solver.formats.workbooks import UNCALCULATED
from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.prizes import Prizes, parse_prizes
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules, Ties
from gops_solver.game.scoring import settle
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.remedies import Option, Phrase

FromZero = Literal["all", "bids"]
FROM_ZERO = get_args(FromZero)

_TIE_RULES: tuple[Ties, ...] = get_args(Ties)
_LEAST_CHANCE = 1e-4  # that shuffles put so many deals in order
_TELL_APART = "Tell games apart by a column named game."


@dataclass
class _Game:
    """As it was logged, legal or not."""

    rows: list[Row]
    players: list[str]
    prizes: list[Any]
    bids: list[list[Any]]
    rules: dict[str, Any]
    """Those that the log or the caller states."""


class Log:
    def __init__(self, name: str, columns: Columns, stated: StatedRules, from_zero: FromZero | None) -> None:
        self._name = name
        self._columns = columns
        self._stated = stated
        self._from_zero = from_zero
        self._point_roles = [role for role in POINT_ROLES if role in columns.places]

    def entries(self, rows: Iterable[Row]) -> Iterator[Entry]:
        with closing(GamesOnDisk(self._columns)) as games:
            games.gather(rows)
            ties = self._survey(games)
            for game_rows in games:
                line = game_rows[0].line
                players: Sequence[str] = ()
                try:
                    players = self._players(game_rows)
                    yield line, self._checked_record(self._game(game_rows), ties)
                except InputError as error:
                    yield line, faulty(f"{self._name}, line {line}", error, players)

    # One game

    def _game(self, rows: list[Row]) -> _Game:
        for row in rows:
            if "".join(row.cells[len(self._columns.headings) :]).strip():
                raise InputError(f"Line {row.line} has more cells than the header. Put a cell with a comma in quotes.")
        self._one_value(rows, "game")
        rows = self._in_order(rows)
        prizes, *bids = (self._cards(rows, places) for places in self._columns.cards)
        prizes = [_as_prize(prize) for prize in prizes]
        if self._from_zero:
            bids = [_from_zero(made) for made in bids]
            prizes = _from_zero(prizes) if self._from_zero == "all" else prizes
        rules = dict(self._stated)
        for rule in RULE_ROLES:
            if value := tidy(self._one_value(rows, rule)):
                rules[rule] = _rule_in(value, rule)
        return _Game(rows, self._players(rows), prizes, bids, rules)

    def _one_value(self, rows: list[Row], role: str) -> str:
        """What a game's rows say in a column that is about the whole game."""
        if (place := self._columns.places.get(role)) is None:
            return ""
        value = next((row.cells[place] for row in rows if row.cells[place].strip()), "")
        if value == UNCALCULATED:
            raise InputError(f"Its {role} is a formula with no result. Open the workbook, and save it again.")
        for row in rows:
            if differs(value, row.cells[place]):
                raise InputError(
                    f"The game has {quoted(value)} for {quoted(self._columns.headings[place])}, but line {row.line} "
                    f"has {quoted(row.cells[place])}. Make them equal."
                )
        return value.strip()

    def _players(self, rows: list[Row]) -> list[str]:
        names = (unicodedata.normalize("NFC", self._one_value(rows, role)) for role in NAME_ROLES)
        return [name or default for name, default in zip(names, self._columns.players, strict=True)]

    def _in_order(self, rows: list[Row]) -> list[Row]:
        place = self._columns.places.get("round")
        if place is None or holds_whole_game(rows[0], self._columns):
            return rows
        numbers = [number_in(row.cells[place]) for row in rows]
        first = 0 if 0 in numbers else 1
        expected = range(first, first + len(rows))
        if set(numbers) != set(expected):
            listed = quoted(" ".join(row.cells[place].strip() or "?" for row in rows))
            raise InputError(f"The game's rounds are {listed}. Number them from 1, with none left out.", _TELL_APART)
        return [rows[numbers.index(number)] for number in expected]

    def _cards(self, rows: list[Row], places: list[int]) -> list[Any]:
        cells = [row.cells[place] for row in rows for place in places]
        if len(places) == 1 and holds_whole_game(rows[0], self._columns):
            return list(cards_in(cells[0]))
        while len(places) > 1 and cells and not cards_in(cells[-1]):  # the rounds that were not played
            cells.pop()
        return [cards[0] if len(cards := cards_in(cell)) == 1 else cell for cell in cells]

    def _record(self, game: _Game, ties: Ties) -> Record:
        """`ties` serves unless the rule is stated."""
        if not game.prizes:
            raise InputError("The game has no prizes. Give them, or take its row out.")
        deck = game.rules.get("prize_deck")
        for number, prize in enumerate(game.prizes, 1):
            if isinstance(prize, str) and deck:
                raise InputError(f"The prize of round {number} is {quoted(prize)}. Use a whole number, such as -2.")
            if isinstance(prize, str):
                raise no_prize(number, prize)
        if deck and len(game.rows) > len(deck):
            raise InputError(f"The game has {len(game.rows)} rounds for {len(deck)} prizes. Correct it.", _TELL_APART)
        if not deck and len(game.rows) > len(set(game.prizes)):
            raise InputError("A prize stands twice in this game. Correct it.", or_other_prizes(_TELL_APART))
        rules = {"ties": ties, **game.rules}
        check_bids(game.players, game.prizes, game.bids, rules)
        return record_of_cards(game.players, tuple(game.prizes), [tuple(made) for made in game.bids], **rules)

    def _checked_record(self, game: _Game, ties: Ties) -> Record:
        record = self._record(game, ties)
        if self._points_follow(game, record, record.rules.ties):
            return record
        headings = " and ".join(
            quoted(self._columns.headings[self._columns.places[role]]) for role in self._point_roles
        )
        for other in _TIE_RULES:
            if self._points_follow(game, record, other):
                cause = f"The figures in {headings} are those of a game with ties {other}, not {record.rules.ties}."
                raise InputError(cause, "Correct the tie rule, or the figures.")
        remedy = Phrase(
            "Correct them, or pass over those columns with {}.",
            naming(self._point_roles, ""),
            page="Correct them, or choose None for those under Columns and counting.",
        )
        scores = " to ".join(f"{score:g}" for score in record.scores)
        cause = f"The figures in {headings} do not follow from the bids, which give the scores {scores}"
        raise InputError(f"{cause} with ties {record.rules.ties}.", remedy)

    def _points_follow(self, game: _Game, record: Record, ties: Ties) -> bool:
        """Whether the scores and the pots that were logged are those of this game under that tie rule."""
        if not self._point_roles:
            return True
        rules = replace(record.rules, ties=ties)
        pots = [0]
        stakes = []
        gains = []
        totals: list[tuple[float, ...]] = [(0, 0)]
        for prize, *bids in zip(record.prizes, *record.bids, strict=True):
            stakes.append(prize + pots[-1])
            gain, pot = settle(rules, bids, stakes[-1])
            gains.append(gain)
            pots.append(pot)
            totals.append(tuple(map(add, totals[-1], gain)))
        final_scores = [totals[-1]] * len(game.rows)
        if holds_whole_game(game.rows[0], self._columns):
            return self._shows(game, ("score1", "score2"), [final_scores])
        pot_readings = [[(pot,) for pot in reading] for reading in (pots[:-1], pots[1:], stakes)]
        score_readings = [totals[1:], totals[:-1], gains, final_scores]
        return self._shows(game, ("score1", "score2"), score_readings) and self._shows(game, ("pot",), pot_readings)

    def _shows(self, game: _Game, roles: Sequence[str], readings: Iterable[Sequence[Sequence[float]]]) -> bool:
        """Whether these columns agree with one of the readings, which have a figure for each row and role."""
        places = self._columns.places
        logged = [
            (at, which, number_in(row.cells[places[role]]))
            for at, row in enumerate(game.rows)
            for which, role in enumerate(roles)
            if role in places and cards_in(row.cells[places[role]])  # a blank cell says nothing
        ]
        return any(
            all(
                figure is not None and abs(figure - reading[at][which]) < SCORE_TOLERANCE
                for at, which, figure in logged
            )
            for reading in readings
        )

    # The whole log

    def _survey(self, all_rows: Iterable[list[Row]]) -> Ties:
        """Raise the first question that the log leaves open. Return the tie rule of the games that state none."""
        cards = _CardsSeen(self._columns)
        names = _NamesSeen(self._columns)
        deals = _DealsSeen()
        tie_rules = set(_TIE_RULES)
        first_tied = None
        for rows in all_rows:
            with suppress(InputError):  # a faulty game says nothing about the others, and is reported in its turn
                game = self._game(rows)
                cards.see(game)
                names.see(game)
                deals.see(game)
                if "ties" not in game.rules and any(map(eq, *game.bids)) and (self._point_roles or not first_tied):
                    record = self._record(game, Rules().ties)
                    if fitting := {ties for ties in _TIE_RULES if self._points_follow(game, record, ties)}:
                        tie_rules &= fitting
                        first_tied = first_tied or rows[0].line
        for seen in (cards, names, deals):
            seen.check(self._name)
        if first_tied and len(tie_rules) != 1:
            why = "the log does not say what became of the prize" if tie_rules else "the log's scores fit no one rule"
            cause = f"{self._name}, line {first_tied}: the game has a tied round, and {why}."
            raise _which_rule(cause, "ties", [ties for ties in _TIE_RULES if ties in tie_rules] or _TIE_RULES)
        return tie_rules.pop() if first_tied else Rules().ties


def _rule_in(cell: str, rule: str) -> Any:
    """A column may be headed like a rule and mean something else, such as the number of ties."""
    value: Any = (card_in(cell) or cell) if rule == "cards" else cell
    try:
        value = parse_prizes(cell) if rule == "prize_deck" else value
        Rules(**{rule: value})
    except InputError as error:
        remedy = Phrase(
            "If the column means something else, pass it over with {}.",
            naming([rule], ""),
            page="If the column means something else, choose None for it under Columns and counting.",
        )
        raise InputError(str(error), remedy) from None
    return value


def _as_prize(written: int | str) -> int | str:
    """What is no card may still be a prize, such as -2."""
    prize = prize_in(written) if isinstance(written, str) else None
    return written if prize is None else prize


def _from_zero(cards: list[Any]) -> list[Any]:
    return [card + 1 if isinstance(card, int) else card for card in cards]


def _which_rule(cause: str, rule: str, choices: Sequence[str]) -> UnclearLog:
    options = Phrase(" or ".join(["{}"] * len(choices)), *(Option(rule, choice) for choice in choices))
    remedy = Phrase(
        "Use {0}, or add a column named {1}.",
        options,
        rule,
        " or ".join(choices),
        page="Add a column named {1} that says {2}.",
    )
    return UnclearLog(cause, remedy, rule, choices)


class _CardsSeen:
    """Whether the cards count from 0, and whether columns that were taken for bids only count the rounds."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._games = 0
        self._bids_from_zero = 0
        self._prizes_from_zero = False
        self._only_counts = [columns.guessed_bids] * 2

    def see(self, game: _Game) -> None:
        self._games += 1
        self._bids_from_zero += all(0 in made for made in game.bids)
        self._prizes_from_zero |= 0 in game.prizes and "prize_deck" not in game.rules
        for seat, made in enumerate(game.bids):
            if self._only_counts[seat] and all(isinstance(bid, int) for bid in made):
                self._only_counts[seat] = made in (sorted(made), sorted(made, reverse=True))

    def check(self, name: str) -> None:
        headings = self._columns.headings
        if self._games and any(self._only_counts):
            doubtful = headings[self._columns.cards[1 + self._only_counts.index(True)][0]]
            cause = f"{name} has no column that is headed as a bid, and {quoted(doubtful)} may well hold no bids."
            raise which_columns(cause, ("bid1", "bid2"), headings)
        if 2 * self._bids_from_zero > self._games:  # a few zeros are illegal bids
            choice, what = ("all", "cards") if self._prizes_from_zero else ("bids", "bids")
            remedy = Phrase("Read them so with {}.", Option("from_zero", choice), page="Add 1 to each of them.")
            cause = f"The {what} in {name} count from 0, as OpenSpiel's actions do."
            raise UnclearLog(cause, remedy, "from_zero", [choice])


class _NamesSeen:
    """Whether unused columns may hold names. Those stay the same within a game."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._values: dict[int, set[str]] = {heading.place: set() for heading in columns.may_be_names}

    def see(self, game: _Game) -> None:
        for place, values in list(self._values.items()):
            in_game = {tidy(row.cells[place]) for row in game.rows} - {""}
            if len(in_game) > 1:
                del self._values[place]
            elif len(values) < 2:
                values |= in_game

    def check(self, name: str) -> None:
        """Two columns of words may be names, or two that are headed alike, or one of words that change."""
        steady = [heading for heading in self._columns.may_be_names if self._values.get(heading.place)]
        words = [one for one in steady if self._is_like_names(one)]
        alike = [pair for pair in combinations(steady, 2) if pair[0].stem == pair[1].stem]
        changing = [one for one in words if len(self._values[one.place]) > 1]
        if suspects := list(chain(*alike[:1])) or (words if len(words) > 1 else changing):
            listed = " and ".join(quoted(heading.text) for heading in suspects[:4])
            by_seat = Phrase(" If there are no names, use {}.", naming(NAME_ROLES[:1], ""))
            cause = f"In {name}, {listed} may hold names, without which the games would be summed up by seat."
            raise which_columns(cause, NAME_ROLES, self._columns.headings, by_seat)

    def _is_like_names(self, heading: Heading) -> bool:
        has_letters = any(map(str.isalpha, "".join(self._values[heading.place])))
        return has_letters or heading.kind == "player" or tidy(heading.text).endswith("id")  # students have numbers


@lru_cache(maxsize=256)
def _chance_of_dealing(prizes: Prizes, rounds: int) -> float:
    """That a shuffle begins as these prizes do."""
    return math.prod(prizes[at:].count(prizes[at]) / (len(prizes) - at) for at in range(rounds))


class _DealsSeen:
    """Whether more deals are in order than shuffles would give, in the games that state no order."""

    def __init__(self) -> None:
        self._deals: Counter[tuple[int, int]] = Counter()
        self._in_order: Counter[tuple[str, int, int]] = Counter()
        self._expected: dict[tuple[str, int, int], float] = defaultdict(float)

    def see(self, game: _Game) -> None:
        rounds = len(game.prizes)
        cards = game.rules.get("cards", rounds)
        deck = list(game.rules.get("prize_deck") or range(1, min(cards, MAX_CARDS) + 1))
        if "order" in game.rules or rounds > len(deck):
            return
        self._deals[len(deck), rounds] += 1
        orders = {"ascending": sorted(deck), "descending": sorted(deck, reverse=True)}
        if deck not in orders.values():
            orders["listed"] = deck
        for order, prizes in orders.items():
            self._in_order[order, len(deck), rounds] += game.prizes == prizes[:rounds]
            self._expected[order, len(deck), rounds] += _chance_of_dealing(tuple(prizes), rounds)

    def check(self, name: str) -> None:
        for (order, cards, rounds), found in self._in_order.items():
            deals = self._deals[cards, rounds]
            expected = self._expected[order, cards, rounds]
            # Chernoff's bound on the chance of so many.
            if found > expected and found - expected - found * math.log(found / expected) < math.log(_LEAST_CHANCE):
                cause = f"In {name}, the prizes of {found:,} of {deals:,} games are in {order} order"
                raise _which_rule(f"{cause}, which shuffles would not give.", "order", [order, "random"])
