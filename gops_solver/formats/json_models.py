"""Checking a JSON object against a pydantic model, and the fields that several formats share.

Importing pydantic would slow the start of every command, so a format imports its models only when it reads a file.
"""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError, quoted

_Model = TypeVar("_Model", bound=BaseModel)


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("pydantic would read true as 1")
    return value


def _lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


WholeNumber = Annotated[int, BeforeValidator(_no_boolean), Field(description="a whole number")]
"""JSON has one kind of number, and some programs write 7 as 7.0 or "7"."""

_Choice = Annotated[Any, BeforeValidator(_lowered)]  # `Rules` says which choices there are


class StoredRules(BaseModel):
    cards: WholeNumber
    objective: _Choice
    ties: _Choice
    order: _Choice
    hidden_bids: bool = Field(default=False, description="true or false")
    prize_deck: list[WholeNumber] | None = Field(default=None, description="a list of whole numbers")


def stored_rules(document: Mapping[str, Any], last_resort: str) -> Rules:
    return Rules(**dict(validated(StoredRules, document, last_resort)))


def validated(model: type[_Model], document: Mapping[str, Any], last_resort: str) -> _Model:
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
