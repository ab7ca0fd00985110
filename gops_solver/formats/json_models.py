"""The fields of records and full tables in JSON, checked by pydantic.

Importing pydantic would slow the start of every command, so a format imports this only when it reads a file.
"""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from gops_solver.formats.cells import card_in
from gops_solver.formats.full_tables.mixes import StatedRow
from gops_solver.formats.json_text import check_version, json_weights
from gops_solver.formats.records.entries import SCORE_TOLERANCE, check_bids
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules, written_rules
from gops_solver.support.errors import InputError, quoted

_Model = TypeVar("_Model", bound=BaseModel)


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("pydantic would read true as 1")
    return value


def _lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


_WholeNumber = Annotated[int, BeforeValidator(_no_boolean), Field(description="a whole number")]
"""JSON has one kind of number, and some programs write 7 as 7.0 or "7"."""

_Choice = Annotated[Any, BeforeValidator(_lowered)]  # `Rules` says which choices there are


class _StoredRules(BaseModel):
    cards: _WholeNumber
    objective: _Choice
    ties: _Choice
    order: _Choice
    hidden_bids: bool = Field(default=False, description="true or false")


def _stored_rules(document: Mapping[str, Any], last_resort: str) -> Rules:
    return Rules(**dict(_validated(_StoredRules, document, last_resort)))


def _validated(model: type[_Model], document: Mapping[str, Any], last_resort: str) -> _Model:
    """An error names the first faulty field, and takes what it must be from that field's description.

    `last_resort` ends the remedy, as in "export the table again".
    """
    try:
        return model.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
    field, *inside = fault["loc"]
    if fault["type"] == "missing":
        raise InputError(f'"{field}" is missing.', f"Add it, or {last_resort}.")
    expected = model.model_fields[str(field)].description
    found = quoted(fault["input"])
    contrast = f"and cannot hold {found}" if inside else f"not {found}"
    raise InputError(f'"{field}" must be {expected}, {contrast}.', f"Correct it, or {last_resort}.")


# Records. Whether their fields make a legal game is for `Record` to say.

_RECORD_VERSION = 3

_SAVE_AGAIN = "save the game again"
_USUAL_RULES = written_rules(Rules())
_RULES_OBJECT = f"an object with {', '.join(_USUAL_RULES)}"

_Card = Annotated[_WholeNumber | str, Field(union_mode="left_to_right")]  # a number, or else a name such as "K"


class _Versioned(BaseModel):
    """It is read first, since a later version may have other fields."""

    version: _WholeNumber


class _StoredRecord(BaseModel):
    rules: dict[Any, Any] = Field(description=_RULES_OBJECT)
    players: list[Any] = Field(description="a list of names")
    prizes: list[_Card] = Field(description="a list of cards")
    bids: list[list[_Card]] = Field(description="a list of cards for each player")
    scores: list[float] | None = Field(default=None, description="a list of numbers")
    forfeits: list[str | None] | None = Field(default=None, description="a list with a reason or null for each player")


def record_from_json(document: dict[str, Any]) -> Record:
    version = _validated(_Versioned, document, _SAVE_AGAIN).version
    if not 1 <= version <= _RECORD_VERSION:
        cause = f"The record has format version {version}, and this gops reads up to {_RECORD_VERSION}."
        raise InputError(cause, "Upgrade gops-solver.")
    if version < 3:
        document.pop("forfeits", None)  # a field of the user's own may have had that name
    stored = dict(_validated(_StoredRecord, document, _SAVE_AGAIN))
    rules = _rules(stored["rules"])
    try:
        record = Record(rules, stored["players"], stored["prizes"], stored["bids"], stored["forfeits"] or ())
    except InputError:
        bids = [[card_in(str(bid)) or bid for bid in made] for made in stored["bids"]]
        check_bids(players_in(document), stored["prizes"], bids, rules.cards)
        raise
    if stored["scores"] is not None and not _has_scores(record, stored["scores"]):
        raise InputError(
            f"The bids give the scores {list(record.scores)}, not {quoted(document['scores'])}. "
            'Check the bids and the tie rule, or take "scores" out.'
        )
    return record


def players_in(document: Any) -> list[str]:
    """As far as a faulty record tells them."""
    players = document.get("players") if isinstance(document, dict) else None
    return players if isinstance(players, list) and all(isinstance(name, str) for name in players) else []


def _has_scores(record: Record, scores: list[float]) -> bool:
    pairs = zip(scores, record.scores, strict=False)
    return len(scores) == len(record.scores) and all(abs(one - other) < SCORE_TOLERANCE for one, other in pairs)


def _rules(stated: dict[str, Any]) -> Rules:
    """A rule that is left out takes its default, unless an unknown key may be that rule misspelt."""
    left_out = _USUAL_RULES.keys() - stated.keys()
    unknown = stated.keys() - _StoredRules.model_fields.keys()
    if left_out and unknown:
        raise InputError(f'"rules" must be {_RULES_OBJECT}, not {quoted(stated)}.')
    return _stored_rules(_USUAL_RULES | stated, _SAVE_AGAIN)


# Full tables

_EXPORT_AGAIN = "export the table again"

_Hand = Annotated[list[_WholeNumber], Field(description="a list of card numbers")]


class _StoredEntry(BaseModel):
    mine: _Hand
    theirs: _Hand
    prizes: _Hand
    showing: _WholeNumber
    lead: _WholeNumber
    pot: _WholeNumber
    mix: Any


def rules_in_header(version: object, rules: object) -> Rules:
    if version is not None:
        check_version(version)
    if version is None or not isinstance(rules, dict):
        raise InputError("the header with the format's version and the rules is missing. Export the table again.")
    return _stored_rules(rules, _EXPORT_AGAIN)


def row_from_json(document: dict[str, Any], rules: Rules, where: str) -> StatedRow:
    try:  # `located` is too slow for millions of rows
        stored = _validated(_StoredEntry, document, _EXPORT_AGAIN)
    except InputError as error:
        raise error.within(f"{where}: ") from None
    hands = [tuple(sorted(hand)) for hand in (stored.mine, stored.theirs, stored.prizes)]
    position = [*hands, stored.showing, stored.lead, stored.pot]
    return StatedRow(where, rules, position, json_weights(stored.mix, rules.cards, where))
