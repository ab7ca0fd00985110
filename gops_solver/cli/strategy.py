"""`gops strategy`."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gops_solver.cli.options import (
    CacheOption,
    CardsOption,
    JobsOption,
    JsonOption,
    ObjectiveOption,
    OrderOption,
    TiesOption,
)
from gops_solver.cli.output import grid, progress_bar, show, show_json
from gops_solver.errors import InputError
from gops_solver.game.cards import card_name
from gops_solver.game.position import Position, TypedPosition
from gops_solver.game.rules import Rules
from gops_solver.quantities import bound_text

if TYPE_CHECKING:
    from gops_solver.solver.exact import ExactStrategy
    from gops_solver.tablebase.answers import Strategy

_SOURCES = {
    "table": "from the stored table",
    "memo": "solved earlier",
    "solved": "solved just now",
    "precomputed": "precomputed and shipped with gops",
}
_UNITS = {"points": "my expected margin from the prizes still to be won", "win": "P(win) - P(loss)"}


def _cards(name: str, what: str) -> Any:
    return typer.Option(name, metavar="CARDS", help=f"{what}, such as 1,5,13 or A,5,K or 2-7. Default: all.")


def _rows(answer: "Strategy | ExactStrategy") -> Iterator[list[str]]:
    for card in sorted({*answer.mine, *answer.theirs}):
        mine, theirs = (f"{float(mix[card]):.2%}" if card in mix else "" for mix in (answer.mine, answer.theirs))
        yield [card_name(card), mine, _signed(answer.bid_values[card], 4) if mine else "", theirs]


def _signed(value: float | Fraction, digits: int) -> str:
    return f"{round(float(value), digits) + 0.0:+.{digits}f}"


def _show(answer: "Strategy | ExactStrategy", rules: Rules) -> None:
    show(f"{rules}\n{answer.position}\n")
    table = grid("card", "  I bid it", "  it is worth", "  they bid it")
    for row in _rows(answer):
        table.add_row(*row)
    show(table)
    show(f"\nValue {_signed(answer.value, 6)}: {_UNITS[rules.objective]}.")


def _exactly(position: Position, rules: Rules, as_json: bool) -> None:
    from gops_solver.solver.exact import exact_strategy

    with progress_bar("Solving") as progress:
        answer = exact_strategy(position, rules, progress=progress)
    document = answer.as_dict()
    if as_json:
        show_json(document)
        return
    _show(answer, rules)
    show(f"\nExactly:\nvalue = {document['value']}")
    for who, mix in (("I", document["mine"]), ("they", document["theirs"])):
        show("\n".join(f"{who} bid {card_name(card)} = {share}" for card, share in mix.items() if share != "0"))


def strategy(
    mine: Annotated[str | None, _cards("--mine", "My hand")] = None,
    theirs: Annotated[str | None, _cards("--theirs", "Their hand")] = None,
    prizes: Annotated[str | None, _cards("--prizes", "The prizes left, with the one showing")] = None,
    showing: Annotated[str | None, typer.Option(metavar="CARD", help="The prize to bid for now.")] = None,
    lead: Annotated[int, typer.Option(help="My score less theirs. It matters when playing to win.")] = 0,
    pot: Annotated[int, typer.Option(help="Points carried over from ties.")] = 0,
    exact: Annotated[bool, typer.Option("--exact", help="Answer in fractions, for up to 6 cards a hand.")] = False,
    max_seconds: Annotated[float, typer.Option(min=0, help="Start no work that is estimated to take longer.")] = 600,
    cards: CardsOption = 13,
    objective: ObjectiveOption = "points",
    ties: TiesOption = "split",
    order: OrderOption = "random",
    cache: CacheOption = None,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """What to bid in a position: both mixes, the value, and what each bid is worth."""
    rules = Rules(cards, objective, ties, order)
    position = TypedPosition(mine, theirs, prizes, showing, lead, pot).parse(rules)
    if position.showing is None:
        raise InputError("Say which of the prizes is showing, such as --showing K.")
    if exact:
        _exactly(position, rules, as_json)
        return
    from gops_solver.tablebase.probe import Tablebase

    with progress_bar("Solving") as progress:
        answer = Tablebase(rules, cache, jobs=jobs, progress=progress).strategy(position, max_seconds=max_seconds)
    if as_json:
        show_json(answer.as_dict())
    else:
        _show(answer, rules)
        show(f"Error at most {bound_text(answer.error_bound)}; {_SOURCES[answer.source]}.")
