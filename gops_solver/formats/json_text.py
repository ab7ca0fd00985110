"""Parsing the JSON of a table."""

import json
from typing import Any

from gops_solver.support.errors import InputError


class JsonObject(dict[str, Any]):
    """Its `pairs` keep a repeated key, of which a dict would silently keep only the last value."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


_DECODER = json.JSONDecoder(object_pairs_hook=JsonObject, parse_int=float)  # as floats, integers of any length are safe


def parse_json(text: str, first_line: int = 1) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        where = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{where} is not valid JSON ({error.msg}). Correct it there.") from None
    except RecursionError:
        raise InputError("it is nested too deeply to be a table. Check that it is the right file.") from None
