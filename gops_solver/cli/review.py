"""`gops review`: a game against the equilibrium, round by round."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import gops_solver as gops
from gops_solver import Position, Rules, parse_cards, parse_prizes
from gops_solver.cli.approximation import approximate_text, note_if_not_approximated
from gops_solver.cli.faces import mix_text
from gops_solver.cli.options import ApproximateOption, CacheOption, JobsOption, JsonOption
from gops_solver.cli.output import grid, note, progress_bar, show, show_json
from gops_solver.cli.review_all import note_columns, review_all
from gops_solver.frontend import (
    GameName,
    Objective,
    Option,
    Order,
    Ties,
    check_not_input,
    printable,
    prize_name,
    require_showing,
    units_of,
)

_TYPED = "A game typed in"
_UNSTATED = "What a typed game or a log does not say"
_APPROXIMATE_MARK = "~"
_ALL = "Every game of a file"


def _typed(name: str, text: str) -> Any:
    return typer.Option(name, help=text, rich_help_panel=_TYPED)


def _rule(name: str, text: str) -> Any:
    return typer.Option(name, help=text, rich_help_panel=_UNSTATED)


def _for_all(*names: str, text: str) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=_ALL)


def review(
    file: Annotated[
        Path | None, typer.Argument(metavar="[RECORD]", help="A file of games: JSON Lines, or a log.")
    ] = None,
    game: Annotated[int | None, typer.Option(help="Which game of the file, from 1. Default: the last.")] = None,
    seat: Annotated[int | None, typer.Option(min=1, max=2, help="Whose side to take. Default: player 1.")] = None,
    objective: Annotated[Objective | None, typer.Option(help="Judge for this aim. Default: the record's.")] = None,
    from_round: Annotated[int, typer.Option(help="Skip earlier rounds. The last seven need no table.")] = 1,
    approximate: ApproximateOption = False,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw it to a .png, .svg or .pdf.")] = None,
    skip_illegal: Annotated[bool, typer.Option("--skip-illegal", help="Pass over the file's faulty games.")] = False,
    every_game: Annotated[bool, _for_all("--all", text="Grade them all, and sum up each player.")] = False,
    output: Annotated[Path | None, _for_all("--output", "-o", text="Write a row for each player to a .csv.")] = None,
    per_game: Annotated[Path | None, _for_all("--per-game", text="Write two rows for each game to a .csv.")] = None,
    prizes: Annotated[str | None, _typed("--prizes", "The prizes in the order shown, such as 4,2,K.")] = None,
    mine: Annotated[str | None, _typed("--mine", "My bids in the order made.")] = None,
    theirs: Annotated[str | None, _typed("--theirs", "Their bids in the order made.")] = None,
    rules: Annotated[GameName | None, _rule("--rules", "A game by name, which is judged to win.")] = None,
    cards: Annotated[int | None, _rule("--cards", "Cards in each suit. Default: as many as rounds.")] = None,
    ties: Annotated[Ties | None, _rule("--ties", "What became of a tied prize. A typed game: split.")] = None,
    order: Annotated[Order | None, _rule("--order", "The order of the prizes. Default: random.")] = None,
    prize_deck: Annotated[str | None, _rule("--prize-deck", "Other prizes than 1 to n, such as -2,-1,1-4.")] = None,
    column: Annotated[list[str] | None, _rule("--column", "ROLE=HEADING, as in bid1=North. Repeatable.")] = None,
    from_zero: Annotated[Literal["all", "bids"] | None, _rule("--from-zero", "Which cards count from 0.")] = None,
    cache: CacheOption = None,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Split a game's result into mistakes and luck, or grade every game of a file."""
    deck = None if prize_deck is None else parse_prizes(prize_deck)
    stated = _stated(rules, cards=cards, objective=objective, ties=ties, order=order, prize_deck=deck)
    objective = stated.pop("objective", None)
    of_a_log: dict[str, Any] = {"columns": _columns(column or []), "from_zero": from_zero}
    if every_game:
        of_one_game = {"game": game, "seat": seat, "plot": plot, "prizes": prizes, "mine": mine, "theirs": theirs}
        _refuse_given(of_one_game, "is for a single game. Leave it out, or --all.")
        settings = dict(stated | of_a_log, objective=objective, from_round=from_round, skip_illegal=skip_illegal)
        review_all(file, output, per_game, as_json, approximate=approximate, cache=cache, jobs=jobs, **settings)
        return
    _refuse_given({"output": output, "per_game": per_game}, "is for every game of a file. Add --all.")
    if file is not None and (prizes, mine, theirs) == (None, None, None):
        record = _saved_game(gops.GameFile(file, **stated, **of_a_log), game, skip_illegal)
    elif file is None and game is None and prizes and mine and theirs:
        _refuse_given({"column": column, "from_zero": from_zero}, "is for a log. Leave it out.")
        bids = parse_cards(mine), parse_cards(theirs)
        record = gops.record_of_cards(("me", "them"), parse_prizes(prizes), bids, **stated)
    else:
        raise gops.InputError(
            "Give either a record file, or a game typed in with all of --prizes, --mine and --theirs."
        )

    _say_who_forfeited(record, note if as_json else show)

    from gops_solver.frontend import check_plot_path

    if plot:
        check_plot_path(plot)  # before a solve that may take minutes
        check_not_input(plot, [file] if file else [])
    if approximate:
        note_if_not_approximated(replace(record.rules, objective=objective or record.rules.objective))
    side = seat - 1 if seat else 0
    with progress_bar("Solving") as progress:
        found = gops.review(
            record,
            cache,
            objective=objective,
            seat=side,
            from_round=from_round,
            approximate=approximate,
            jobs=jobs,
            progress=progress,
        )
    if plot:
        found.plot(plot)
        note(f"Wrote {printable(str(plot))}.")
    if as_json:
        show_json(found.as_dict())
    else:
        show_review(found)


def _stated(game_name: GameName | None, **options: Any) -> dict[str, Any]:
    """The rules that are given. A game's name gives the others, except for the order."""
    given = {rule: value for rule, value in options.items() if value is not None}
    if game_name is None:
        return given
    named = Rules.named(game_name, **given)
    return {rule: getattr(named, rule) for rule in ("cards", "objective", "ties", "prize_deck")} | given


def _say_who_forfeited(record: "gops.Record", say: Callable[[str], None]) -> None:
    """It comes before the review, since a game that was forfeited in round 1 has nothing else to show."""
    for seat, reason in enumerate(record.forfeits):
        if reason:
            say(f"{printable(record.players[seat])} forfeited this game: {printable(reason)}")


def _refuse_given(options: dict[str, Any], reason: str) -> None:
    for name, value in options.items():
        if value is not None:
            raise gops.InputError(f"{Option(name).as_typed} {reason}")


def _columns(typed: list[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for text in typed:
        role, has_heading, heading = text.partition("=")
        if not has_heading or columns.setdefault(role, heading) != heading:
            raise gops.InputError(f"--column needs one heading for a role, as in --column bid1=North, not {text!r}.")
    return columns


def _saved_game(file: "gops.GameFile", game: int | None, skip_illegal: bool) -> "gops.Record":
    count = 0
    chosen = None
    for count, (_, found) in enumerate(file, 1):
        is_legal = isinstance(found, gops.Record)
        if isinstance(found, gops.FaultyGame) and not skip_illegal:
            raise found
        if count == game or (game is None and is_legal):
            chosen = found
    if chosen is None and game is not None and count:
        raise gops.InputError(f"{file.name} has no game {game}. Choose from 1 to {count}.")
    if chosen is None:
        file.records()  # its refusal says why there is none
    if not isinstance(chosen, gops.Record):
        raise chosen or gops.InputError(f"{file.name} was changed while it was read. Try again.")
    note_columns(file.columns)
    if game is None and count > 1:
        legal = " legal one" if skip_illegal else ""
        note(f"Reviewing the last{legal} of {count} games. Choose another with --game, or all with --all.")
    file.check_rules(chosen)
    return chosen


def _figure(value: float, review: "gops.Review") -> str:
    return f"{value:+z.{units_of(review.rules).digits}f}"


def _cost(cost: float, review: "gops.Review") -> str:
    return f"{abs(cost):.{units_of(review.rules).digits}f}" if cost else "-"


def _prize(position: Position, rules: Rules) -> str:
    name = prize_name(rules, require_showing(position))
    return f"{name}{position.pot:+}" if position.pot else name


def show_review(review: "gops.Review") -> None:
    _show_rounds(review)
    _show_split(review)
    if review.typical_error is not None:
        accuracy = approximate_text(review.typical_error, review.rules)
        show(f"\n{_APPROXIMATE_MARK} {accuracy} The sums include the marked rounds.")


def _show_rounds(review: "gops.Review") -> None:
    rules = review.rules
    score = f"{review.scores[0]:g} to {review.scores[1]:g}" + ("" if review.finished else ", broken off")
    me, them = map(printable, review.players)
    show(f"{me} against {them}: {score} ({review.rules})\n")
    mix = "My equilibrium mix, %" if review.typical_error is None else "My advised mix, %"
    table = grid("Round", "Prize", "Bids", "My cost", "Their cost", "Luck", "Value", mix)
    table.columns[-1].justify = "left"
    for played in review.rounds:
        table.add_row(
            f"{_APPROXIMATE_MARK if played.approximate else ''}{played.number}",
            _prize(played.position, review.rules),
            f"{prize_name(rules, played.my_bid):>2} v {prize_name(rules, played.their_bid):<2}".rstrip(),
            _cost(played.my_cost, review),
            _cost(played.their_cost, review),
            _figure(played.deal_luck + played.bid_luck, review),
            _figure(played.value_after, review),
            "any card" if played.indifferent else mix_text(played.my_mix, rules),
        )
    show(table)


def _show_split(review: "gops.Review") -> None:
    first = review.rounds[0].number
    parts = {f"Value before round {first}": review.start} if first > 1 else {}
    parts |= {
        "My mistakes": -review.my_mistakes,
        "Their mistakes": review.their_mistakes,
        "Luck of the deal": review.deal_luck,
        "Luck of the bids": review.bid_luck,
        "Result" if review.finished else "Value at the end": review.result,
    }
    table = grid("", units_of(review.rules).cost_heading)
    for label, value in parts.items():
        table.add_row(label, _figure(value, review))
    show()
    show(table)
