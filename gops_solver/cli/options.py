"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.rules import Objective, Order, Ties

_RULES = "Rules"

CardsOption = Annotated[
    int, typer.Option("--cards", help=f"Cards in each suit, 1 to {MAX_CARDS}.", rich_help_panel=_RULES)
]
ObjectiveOption = Annotated[
    Objective, typer.Option("--objective", help="Play for the margin, or to win.", rich_help_panel=_RULES)
]
TiesOption = Annotated[Ties, typer.Option("--ties", help="What becomes of a tied prize.", rich_help_panel=_RULES)]
OrderOption = Annotated[Order, typer.Option("--order", help="The order of the prizes.", rich_help_panel=_RULES)]
CacheOption = Annotated[
    Path | None,
    typer.Option("--cache", metavar="DIR", help="Where tables are kept. Default: GOPS_CACHE, else your cache folder."),
]
JobsOption = Annotated[int | None, typer.Option("--jobs", help="Cores to use. Default: all.")]
SeedOption = Annotated[int | None, typer.Option("--seed", help="Repeat a run. Default: a fresh seed, printed.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else on stdout.")]
