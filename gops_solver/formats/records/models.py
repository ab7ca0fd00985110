"""The fields of a record in JSON. Whether they make a legal game is for `Record` to say."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from gops_solver.formats.json_models import StoredRules, WholeNumber, stored_rules, validated
from gops_solver.formats.records.entries import has_scores
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules, written_rules
from gops_solver.support.errors import InputError, quoted

_SAVE_AGAIN = "save the game again"
_USUAL_RULES = written_rules(Rules())
_RULES_OBJECT = f"an object with {', '.join(_USUAL_RULES)}"

_Card = Annotated[WholeNumber | str, Field(union_mode="left_to_right")]  # a number, or else a name such as "K"


class _Versioned(BaseModel):
    """It is read first, since a later version may have other fields."""

    version: WholeNumber


class _StoredRecord(BaseModel):
    rules: dict[Any, Any] = Field(description=_RULES_OBJECT)
    players: list[Any] = Field(description="a list of names")
    prizes: list[_Card] = Field(description="a list of cards")
    bids: list[list[_Card]] = Field(description="a list of cards for each player")
    scores: list[float] | None = Field(default=None, description="a list of numbers")
    forfeits: list[str | None] | None = Field(default=None, description="a list with a reason or null for each player")


def record_from_json(document: dict[str, Any], known_version: int) -> Record:
    version = validated(_Versioned, document, _SAVE_AGAIN).version
    if not 1 <= version <= known_version:
        raise InputError(
            f"The record has format version {version}, and this gops reads up to {known_version}. Upgrade gops-solver."
        )
    if version < 3:
        document.pop("forfeits", None)  # any field of the user's own might have had that name
    fields = dict(validated(_StoredRecord, document, _SAVE_AGAIN))
    rules = _rules(fields["rules"])
    forfeits = fields["forfeits"] or ()
    record = Record(rules, fields["players"], fields["prizes"], fields["bids"], forfeits=forfeits)
    if fields["scores"] is not None and not has_scores(record, fields["scores"]):
        raise InputError(
            f"The bids give the scores {list(record.scores)}, not {quoted(document['scores'])}. "
            'Check the bids and the tie rule, or take "scores" out.'
        )
    return record


def _rules(stated: dict[str, Any]) -> Rules:
    """A rule that is left out takes its default, unless an unknown key may be that rule misspelt."""
    left_out = _USUAL_RULES.keys() - stated.keys()
    unknown = stated.keys() - StoredRules.model_fields.keys()
    if left_out and unknown:
        raise InputError(f'"rules" must be {_RULES_OBJECT}, not {quoted(stated)}.')
    return stored_rules(_USUAL_RULES | stated, _SAVE_AGAIN)
