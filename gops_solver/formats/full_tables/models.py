"""The fields of a full table in JSON."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from gops_solver.formats.full_tables.mixes import StatedRow
from gops_solver.formats.json_models import WholeNumber, stored_rules, validated
from gops_solver.formats.json_text import check_version, json_weights
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError

_EXPORT_AGAIN = "export the table again"

_Hand = Annotated[list[WholeNumber], Field(description="a list of card numbers")]


class _StoredEntry(BaseModel):
    mine: _Hand
    theirs: _Hand
    prizes: _Hand
    showing: WholeNumber
    lead: WholeNumber
    pot: WholeNumber
    mix: Any


def rules_in_header(version: object, rules: object) -> Rules:
    if version is not None:
        check_version(version)
    if version is None or not isinstance(rules, dict):
        raise InputError("the header with the format's version and the rules is missing. Export the table again.")
    return stored_rules(rules, _EXPORT_AGAIN)


def row_from_json(document: dict[str, Any], rules: Rules, where: str) -> StatedRow:
    try:  # `located` is too slow for millions of rows
        stored = validated(_StoredEntry, document, _EXPORT_AGAIN)
    except InputError as error:
        raise error.within(f"{where}: ") from None
    hands = [tuple(sorted(hand)) for hand in (stored.mine, stored.theirs, stored.prizes)]
    position = [*hands, stored.showing, stored.lead, stored.pot]
    return StatedRow(where, rules, position, json_weights(stored.mix, rules.cards, where))
