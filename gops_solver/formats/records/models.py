"""The fields of a record in JSON. Whether they make a legal game is for `Record` to say."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from gops_solver.formats.cells import card_in
from gops_solver.formats.json_models import StoredRules, WholeNumber, stored_rules, validated
from gops_solver.formats.records.entries import SCORE_TOLERANCE, check_bids
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules, written_rules
from gops_solver.support.errors import InputError, quoted

_RECORD_VERSION = 4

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


def record_from_json(document: dict[str, Any]) -> Record:
    version = validated(_Versioned, document, _SAVE_AGAIN).version
    if not 1 <= version <= _RECORD_VERSION:
        cause = f"The record has format version {version}, and this gops reads up to {_RECORD_VERSION}."
        raise InputError(cause, "Upgrade gops-solver.")
    if version < 3:
        document.pop("forfeits", None)  # a field of the user's own may have had that name
    stored = dict(validated(_StoredRecord, document, _SAVE_AGAIN))
    rules = _rules(stored["rules"])
    try:
        record = Record(rules, stored["players"], stored["prizes"], stored["bids"], stored["forfeits"] or ())
    except InputError:
        bids = [[card_in(str(bid)) or bid for bid in made] for made in stored["bids"]]
        check_bids(players_in(document), stored["prizes"], bids, vars(rules))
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
    unknown = stated.keys() - StoredRules.model_fields.keys()
    if left_out and unknown:
        raise InputError(f'"rules" must be {_RULES_OBJECT}, not {quoted(stated)}.')
    return stored_rules(_USUAL_RULES | stated, _SAVE_AGAIN)
