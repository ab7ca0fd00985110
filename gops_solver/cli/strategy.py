"""`gops strategy`."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any

import typer

import gops_solver as gops
from gops_solver.cli.approximation import (
    Adviser,
    approximate_text,
    note_if_not_approximated,
    note_if_unreal,
    show_any_last_hope,
)
from gops_solver.cli.hidden_bids import show_answer
from gops_solver.cli.options import (
    ApproximateOption,
    CacheOption,
    JobsOption,
    JsonOption,
)
from gops_solver.cli.output import grid, progress_bar, show, show_json
from gops_solver.game.cards import card_name, parse_card
from gops_solver.game.hidden_history import parse_history
from gops_solver.game.position import Position, TypedPosition
from gops_solver.game.rules import Rules, check_open_bids
from gops_solver.game.units import units_of
from gops_solver.support.errors import InputError
from gops_solver.support.quantities import bound_text

_EXACT_DIGITS = 6
_APPROXIMATE_DIGITS = 3
_SOURCES = {
    "table": "from the stored table",
    "memo": "solved earlier",
    "solved": "solved just now",
    "precomputed": "precomputed and shipped with gops",
}


def _cards(name: str, what: str) -> Any:
    return typer.Option(name, metavar="CARDS", help=f"{what}, such as 1,5,13 or A,5,K or 2-7. Default: all.")


def _signed(value: float | Fraction, digits: int) -> str:
    return f"{float(value):+z.{digits}f}"


def _percent(mix: Mapping[int, float | Fraction], card: int) -> str:
    return f"{float(mix[card]):.2%}" if card in mix else ""


def _show(answer: "gops.Strategy | gops.ApproximateStrategy | gops.ExactStrategy", rules: Rules) -> None:
    show(f"{rules}\n{answer.position}\n")
    table = grid("card", "  I bid it", "  it is worth", "  they bid it")
    for card in sorted({*answer.mine, *answer.theirs}):
        worth = _signed(answer.bid_values[card], 4) if card in answer.mine else ""
        table.add_row(card_name(card), _percent(answer.mine, card), worth, _percent(answer.theirs, card))
    show(table)
    digits = _APPROXIMATE_DIGITS if isinstance(answer, gops.ApproximateStrategy) else _EXACT_DIGITS
    show(f"\nValue {_signed(answer.value, digits)}: {units_of(rules).value}.")


def _provenance(answer: "gops.Strategy | gops.ApproximateStrategy") -> str:
    if answer.source == "approximate":
        return approximate_text(answer.typical_error)
    return f"Error at most {bound_text(answer.error_bound)}; {_SOURCES[answer.source]}."


def _exactly(position: Position, rules: Rules, as_json: bool) -> None:
    with progress_bar("Solving") as progress:
        answer = gops.exact_strategy(position, rules, progress=progress)
    document = answer.as_dict()
    if as_json:
        show_json(document)
        return
    _show(answer, rules)
    show(f"\nExactly:\nvalue = {document['value']}")
    for who, mix in (("I", document["mine"]), ("they", document["theirs"])):
        show("\n".join(f"{who} bid {card_name(card)} = {share}" for card, share in mix.items() if share != "0"))


def _check_hidden_question(typed: TypedPosition, exact: bool, rules: Rules) -> None:
    if exact:
        check_open_bids(rules, "An answer in fractions", "Leave --exact out.")
    if typed != TypedPosition(showing=typed.showing):
        remedy = "In the place of --mine, --theirs, --prizes, --lead and --pot, give a --history like 5:4:won,4:1:lost."
        check_open_bids(rules, "A position", remedy)


def strategy(
    mine: Annotated[str | None, _cards("--mine", "My hand")] = None,
    theirs: Annotated[str | None, _cards("--theirs", "Their hand")] = None,
    prizes: Annotated[str | None, _cards("--prizes", "The prizes left, with the one showing")] = None,
    showing: Annotated[str | None, typer.Option(metavar="CARD", help="The prize to bid for now.")] = None,
    lead: Annotated[int, typer.Option(help="My score less theirs. It matters when playing to win.")] = 0,
    pot: Annotated[int, typer.Option(help="Points carried over from ties.")] = 0,
    history: Annotated[
        str | None,
        typer.Option(metavar="ROUNDS", help="With --hidden-bids: prize:my bid:outcome, as in 5:4:won,4:1:lost."),
    ] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Answer in fractions, for up to 6 cards a hand.")] = False,
    approximate: ApproximateOption = False,
    max_seconds: Annotated[float, typer.Option(min=0, help="Start no work that is estimated to take longer.")] = 600,
    rules: Rules = Rules(),
    cache: CacheOption = None,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """What to bid in a position: both mixes, the value, and what each bid is worth."""
    typed = TypedPosition(mine, theirs, prizes, showing, lead, pot)
    if approximate:
        check_open_bids(rules, "The approximation", "Leave --approximate out.")
    if approximate and exact:
        raise InputError("--exact and --approximate contradict each other. Leave one of them out.")
    if rules.hidden_bids or history is not None:
        _check_hidden_question(typed, exact, rules)
        seen = parse_history(history or "")
        prize = parse_card(showing) if showing else None
        with progress_bar("Solving") as progress:
            mix = gops.hidden_strategy(seen, prize, rules, cache, max_seconds=max_seconds, jobs=jobs, progress=progress)
        if as_json:
            show_json(mix.as_dict())
        else:
            show_answer(mix)
        return

    position = typed.parse(rules)
    if position.showing is None:
        raise InputError("Say which of the prizes is showing, such as --showing K.")
    if exact:
        _exactly(position, rules, as_json)
        return

    if approximate:
        note_if_not_approximated(rules)
        note_if_unreal(position, rules)
    answer = Adviser(rules, cache, jobs, approximate).strategy(position, max_seconds)
    if as_json:
        show_json(answer.as_dict())
    else:
        _show(answer, rules)
        show_any_last_hope(answer, rules)
        show(_provenance(answer))
