"""A played game, and its file: JSON Lines, a game a line. docs/record-format.md describes the fields."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from gops_solver.errors import InputError, quoted
from gops_solver.files import check_writable, read_text, replacing
from gops_solver.game.cards import Cards, as_hand, card_name, card_names, parse_card, whole_number
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules, can_show

FORMAT = "gops-record"
VERSION = 1
MAX_FILE_BYTES = 20_000_000
MAX_NAME = 200

_GAP = re.compile(r"(?:[\s\ufeff]+|(?:#|//|```).*)*+")  # blank space, comments, and the fence around pasted text
# A line that begins a record. A brace alone on a line begins an indented one, unless another record follows.
_ONE_LINE_RECORD = re.compile(r"^[\ufeff \t\[]*\{(?:[ \t]*\S.*|(?=\s*[{#/]))", re.MULTILINE)


@dataclass(frozen=True)
class Record:
    """A legal game: the prizes in the order shown, and each player's bids in the order made.

    A game that was broken off has fewer rounds than cards, and `finished` is false.
    """

    rules: Rules
    players: tuple[str, ...]
    prizes: Cards
    bids: tuple[Cards, ...]
    scores: tuple[float, ...] = field(init=False)

    def __post_init__(self) -> None:
        vars(self).update(
            players=tuple(_listed(self.players, "The players")),
            prizes=_cards(self.prizes, "The list of prizes"),
            bids=tuple(_cards(bids, "A player's list of bids") for bids in _listed(self.bids, "The bids")),
        )
        if not all(isinstance(name, str) and len(name) <= MAX_NAME for name in self.players):
            raise InputError(f"Each player's name must be text of at most {MAX_NAME} characters.")
        if len(self.bids) != len(self.players):
            raise InputError(
                f"There are {len(self.players)} players and {len(self.bids)} lists of bids. Give one each."
            )
        if any(len(bids) != len(self.prizes) for bids in self.bids):
            counts = " and ".join(str(len(bids)) for bids in self.bids)
            raise InputError(f"There are {len(self.prizes)} prizes but {counts} bids. Give a bid for every prize.")
        vars(self).update(scores=self._replay().scores)

    @property
    def finished(self) -> bool:
        return len(self.prizes) == self.rules.cards

    def _replay(self) -> Game:
        game = Game(self.rules, self.prizes, len(self.players))
        for prize, *bids in zip(self.prizes, *self.bids, strict=True):
            if prize > self.rules.cards:
                raise InputError(
                    f"The prize {card_name(prize)} is not in a deck of {self.rules.cards} cards. Check the deck size."
                )
            if prize not in (allowed := can_show(self.rules, game.prizes)):
                raise InputError(
                    f"In {self.rules.order} order, round {len(game.history) + 1} shows the {card_names(allowed)}, "
                    f"not the {card_name(prize)}. Correct the prizes or the order."
                )
            game.play(bids)
        return game


def _listed(items: Any, what: str) -> list[Any]:
    if isinstance(items, str | bytes | dict) or not isinstance(items, Iterable):
        raise InputError(f"{what} must be a list, not {quoted(items)}.")
    return list(items)


def _cards(items: Any, what: str) -> Cards:
    cards = [parse_card(card) if isinstance(card, str) else card for card in _listed(items, what)]
    as_hand(cards, what)
    return tuple(map(int, cards))


def record_of(game: Game, players: Sequence[str]) -> Record:
    """The rounds played so far. It holds nothing that the players have not seen."""
    bids = tuple(tuple(played.bids[seat] for played in game.history) for seat in range(len(game.hands)))
    return Record(game.rules, tuple(name[:MAX_NAME] for name in players), game.order[: len(game.history)], bids)


def record_line(record: Record) -> str:
    """The record as one line of JSON, with its line end."""
    document = {"format": FORMAT, "version": VERSION, **vars(record), "rules": vars(record.rules)}
    return json.dumps(document, separators=(",", ":")) + "\n"


@contextmanager
def record_writer(path: str | Path) -> Iterator[Callable[[Record], object]]:
    """A function that adds a record to a new file. The file takes the place of `path` if the block ends well."""
    check_writable(path := Path(path))
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        yield lambda record: file.write(record_line(record))


def write_records(path: str | Path, records: Iterable[Record]) -> None:
    with record_writer(path) as write:
        for record in records:
            write(record)


def read_records(path: str | Path) -> list[Record]:
    return parse_records(read_text(Path(path), MAX_FILE_BYTES), str(path))


def parse_records(text: str, name: str = "The record") -> list[Record]:
    """The games in a text, at least one. `name` stands for the text in an error."""
    if not (records := games_in(text, name)):
        raise InputError(f"{name} holds no game. Save one with `gops play` or `gops match --records FILE`.")
    return records


def games_in(text: str, name: str) -> list[Record]:
    records: list[Record] = []
    for offset, document in _documents(text, name):
        try:
            # An editor or a script may have gathered the lines into one array.
            records += map(_from_json, document if isinstance(document, list) else [document])
        except InputError as error:
            line = text.count("\n", 0, offset) + 1
            raise InputError(f"{name}, line {line}: {error}") from None
    return records


def _documents(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value and where it starts. Not line by line, so that an indented record is read too."""
    decoder, end = json.JSONDecoder(object_pairs_hook=_unambiguous), 0
    while (gap := _GAP.match(text, end)) and (start := gap.end()) < len(text):
        try:
            document, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, _fault(text, start, getattr(error, "pos", start))) + 1
            cause = error if isinstance(error, InputError) else getattr(error, "msg", "too long or too deep")
            raise InputError(
                f"{name}, line {line}: not a game record ({cause}). Give JSON Lines as `gops play` writes them."
            ) from None
        yield start, document


def _fault(text: str, start: int, noticed: int) -> int:
    """Where broken JSON is at fault. A line that was cut off is noticed only on a later line, or at the text's end."""
    for line in _ONE_LINE_RECORD.finditer(text, text.rfind("\n", 0, start) + 1):
        if line.start() > noticed:
            break
        if line[0].count("{") > line[0].count("}"):
            return line.start()
    return min(noticed, len(text.rstrip()) - 1)


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for typed, value in pairs:
        if document.setdefault(key := typed.strip().lower(), value) is not value and document[key] != value:
            raise InputError(f"{quoted(key)} has two values")
    return document


def _from_json(document: Any) -> Record:
    if not isinstance(document, dict) or _plain(document.get("format")) != FORMAT:
        raise InputError(f'This is not a game record: it lacks "format": "{FORMAT}". Check that it is the right file.')
    if (version := whole_number(_plain(document.get("version")), 'The "version"')) != VERSION:
        raise InputError(
            f"The record has format version {version}, and this gops reads {VERSION}. Upgrade gops-solver."
        )
    if missing := [key for key in ("rules", "players", "prizes", "bids") if key not in document]:
        raise InputError(f'The record has no "{missing[0]}". Add it, or save the game again.')
    bids = tuple(_plain(bids) for bids in _listed(document["bids"], "The bids"))
    record = Record(_rules(document["rules"]), document["players"], _plain(document["prizes"]), bids)
    if (stated := document.get("scores")) is not None and not _same_scores(stated, record.scores):
        raise InputError(
            f"The bids give the scores {list(record.scores)}, not {quoted(stated)}. "
            'Check the bids and the tie rule, or take "scores" out.'
        )
    return record


def _rules(stated: Any) -> Rules:
    known = [rule.name for rule in fields(Rules)]
    # Beside a rule that is left out, an unknown key may be that rule misspelt.
    if not isinstance(stated, dict) or not (set(stated) <= set(known) or set(stated) >= set(known)):
        raise InputError(f'"rules" must be an object with {", ".join(known)}, not {quoted(stated)}.')
    return Rules(**{rule: _plain(stated[rule]) for rule in known if rule in stated})


def _plain(value: Any, nested: bool = False) -> Any:
    """JSON has one kind of number, and some programs write 7 as 7.0 or "7". Case and padding mean nothing."""
    if isinstance(value, list) and not nested:
        return [_plain(item, nested=True) for item in value]
    if isinstance(value, str):
        return int(word) if re.fullmatch("[0-9]{1,9}", word := value.strip().lower()) else word
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _same_scores(stated: Any, scores: tuple[float, ...]) -> bool:
    try:
        # A third of a prize may have been rounded.
        pairs = zip(_listed(stated, "The scores"), scores, strict=True)
        return all(abs(float(one) - other) < 0.01 for one, other in pairs)
    except (TypeError, ValueError, OverflowError):
        return False
