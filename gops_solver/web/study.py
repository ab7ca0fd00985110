"""The routes for studying the game: rules, positions and the opening table."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from pydantic_core import to_json

import gops_solver as gops
from gops_solver.frontend import PRIZE_SUFFIXES, cards_tell_the_score, with_sure_prize
from gops_solver.web.engine import Engine
from gops_solver.web.queries import AdviceQuery, OpeningQuery, RulesQuery, StepQuery

OPENING_FORMATS = tuple(suffix[1:] for suffix in PRIZE_SUFFIXES)

_MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv",
    "png": "image/png",
    "svg": "image/svg+xml",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def _position_json(position: gops.Position, query: AdviceQuery, tablebase: "gops.Tablebase", seconds: float) -> bytes:
    found = gops.outlook(position, tablebase, approximate=query.approximate, max_seconds=seconds)
    lead_known = query.lead is not None or cards_tell_the_score(position, tablebase.rules)
    return to_json(found.as_dict() | {"lead_known": lead_known})


def _opening_file(cache: Path, file_format: str, tablebase: "gops.Tablebase", seconds: float) -> bytes:
    tablebase.opening(max_seconds=seconds)  # left to itself, the export would spend minutes on a missing table
    with TemporaryDirectory(prefix="gops-") as folder:
        file = Path(folder, f"opening.{file_format}")
        gops.export(file, "opening", tablebase.rules, cache)
        return file.read_bytes()


def add_routes(app: FastAPI, engine: Engine) -> None:
    @app.get("/api/rules")
    async def written(query: Annotated[RulesQuery, Query()]) -> dict[str, Any]:
        return gops.written_rules(query.rules())

    @app.get("/api/position")
    async def position(request: Request, query: Annotated[AdviceQuery, Query()]) -> Response:
        rules = query.rules()
        answer = await engine.read(request, rules, partial(_position_json, query.position(rules), query))
        return Response(answer, media_type="application/json")

    @app.get("/api/step")
    async def step(query: Annotated[StepQuery, Query()]) -> dict[str, Any]:
        rules = query.rules()
        after = query.position(rules).after_bids(rules, query.my_bid, query.their_bid)
        return {"position": vars(with_sure_prize(after, rules))}

    @app.get("/api/opening")
    async def opening(request: Request, query: Annotated[OpeningQuery, Query()]) -> Response:
        rules = query.rules()
        file_format = query.format
        if file_format not in OPENING_FORMATS:
            raise gops.InputError(f"That is no format of the opening table. Use one of: {', '.join(OPENING_FORMATS)}.")
        return Response(
            await engine.work(request, rules, partial(_opening_file, engine.cache, file_format)),
            headers={"content-disposition": f'attachment; filename="opening-{gops.table_name(rules)}.{file_format}"'},
            media_type=_MEDIA_TYPES.get(file_format, "text/plain"),
        )
