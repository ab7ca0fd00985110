"""`gops strategy`."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any

import typer
from rich.table import Table

import gops_solver as gops
from gops_solver import InputError, Position, Rules
from gops_solver.cli.approximation import Adviser, approximate_text, note_if_not_approximated
from gops_solver.cli.faces import negative_stake_text
from gops_solver.cli.hidden_bids import show_answer
from gops_solver.cli.options import (
    ApproximateOption,
    CacheOption,
    JobsOption,
    JsonOption,
)
from gops_solver.cli.output import grid, progress_bar, show, show_json
from gops_solver.frontend import (
    bound_text,
    check_open_bids,
    has_pot,
    lead_counts,
    parse_history,
    prize_name,
    typed_prize,
    units_of,
)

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


def _percentages(mix: Mapping[int, float | Fraction]) -> dict[int, str]:
    return {card: f"{float(share):.2%}" for card, share in mix.items()}


def _show(answer: "gops.Strategy | gops.ApproximateStrategy | gops.ExactStrategy") -> None:
    rules = answer.rules
    position = answer.position
    with_lead = lead_counts(rules) or position.lead != 0
    show(f"{rules}\n{position.text(rules, with_lead=with_lead, with_pot=has_pot(rules))}\n")
    if position.stake < 0:
        show(f"{negative_stake_text(position.stake)}\n")
    if table := _mixes(answer):
        show(table)
        show()
    if answer.verdict:
        show(answer.verdict)
    digits = _APPROXIMATE_DIGITS if isinstance(answer, gops.ApproximateStrategy) else _EXACT_DIGITS
    show(f"Value {_signed(answer.value, digits)}: {units_of(rules).value}.")


def _mixes(answer: "gops.Strategy | gops.ApproximateStrategy | gops.ExactStrategy") -> Table | None:
    """Without the figures of a hand in which every card is as good."""
    columns = {}
    if "mine" not in answer.indifferent:
        columns["  I bid it"] = _percentages(answer.mine)
        columns["  it is worth"] = {card: _signed(worth, 4) for card, worth in answer.bid_values.items()}
    if "theirs" not in answer.indifferent:
        columns["  they bid it"] = _percentages(answer.theirs)
    if not columns:
        return None
    table = grid("card", *columns)
    for card in sorted(set().union(*columns.values())):
        table.add_row(prize_name(answer.rules, card), *(column.get(card, "") for column in columns.values()))
    return table


def _provenance(answer: "gops.Strategy | gops.ApproximateStrategy") -> str:
    if answer.source == "approximate":
        return approximate_text(answer.typical_error, answer.rules)
    return f"Error at most {bound_text(answer.error_bound)}; {_SOURCES[answer.source]}."


def _exactly(position: Position, rules: Rules, as_json: bool) -> None:
    with progress_bar("Solving") as progress:
        answer = gops.exact_strategy(position, rules, progress=progress)
    document = answer.as_dict()
    if as_json:
        show_json(document)
        return
    _show(answer)
    show(f"\nExactly:\nvalue = {document['value']}")
    for who, hand in ("I", "mine"), ("they", "theirs"):
        if hand not in answer.indifferent:
            played = {card: share for card, share in document[hand].items() if share != "0"}
            show("\n".join(f"{who} bid {prize_name(answer.rules, card)} = {share}" for card, share in played.items()))


def _check_hidden_question(names_position: bool, exact: bool, rules: Rules) -> None:
    if exact:
        check_open_bids(rules, "An answer in fractions", "Leave --exact out.")
    if names_position:
        remedy = "In the place of --mine, --theirs, --prizes, --lead and --pot, give a --history like 5:4:won,4:1:lost."
        check_open_bids(rules, "A position", remedy)


def strategy(
    mine: Annotated[str | None, _cards("--mine", "My hand")] = None,
    theirs: Annotated[str | None, _cards("--theirs", "Their hand")] = None,
    prizes: Annotated[str | None, _cards("--prizes", "The prizes left, with the one showing")] = None,
    showing: Annotated[str | None, typer.Option(metavar="CARD", help="The prize to bid for now.")] = None,
    lead: Annotated[
        int | None, typer.Option(help="My score less theirs. Playing to win needs it once two rounds are over.")
    ] = None,
    pot: Annotated[
        int | None, typer.Option(help="Points carried over from ties. Default: what the cards tell, or else none.")
    ] = None,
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
    if approximate:
        check_open_bids(rules, "The approximation", "Leave --approximate out.")
    if approximate and exact:
        raise InputError("--exact and --approximate contradict each other. Leave one of them out.")
    if rules.hidden_bids or history is not None:
        _check_hidden_question(any(part is not None for part in (mine, theirs, prizes, lead, pot)), exact, rules)
        seen = parse_history(history or "")
        prize = typed_prize(rules, showing) if showing else None
        with progress_bar("Solving") as progress:
            mix = gops.hidden_strategy(seen, prize, rules, cache, max_seconds=max_seconds, jobs=jobs, progress=progress)
        if as_json:
            show_json(mix.as_dict())
        else:
            show_answer(mix)
        return

    position = gops.parse_position(rules, mine=mine, theirs=theirs, prizes=prizes, showing=showing, lead=lead, pot=pot)
    if position.showing is None:
        example = prize_name(rules, max(position.prizes, default=rules.prizes[-1]))
        raise InputError(f"Say which of the prizes is showing, such as --showing {example}.")
    if exact:
        _exactly(position, rules, as_json)
        return

    if approximate:
        note_if_not_approximated(rules)
    answer = Adviser(rules, cache, jobs, approximate).strategy(position, max_seconds)
    if as_json:
        show_json(answer.as_dict())
    else:
        _show(answer)
        show(_provenance(answer))
