"""`gops review`: a game against the equilibrium, round by round."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import gops_solver as gops
from gops_solver.cli.faces import mix_text
from gops_solver.cli.options import CacheOption, JobsOption, JsonOption
from gops_solver.cli.output import grid, note, progress_bar, show, show_json
from gops_solver.errors import InputError, printable
from gops_solver.files import check_not_input
from gops_solver.game.cards import card_name, parse_cards
from gops_solver.game.position import Position, require_showing
from gops_solver.game.record import Record
from gops_solver.game.rules import Objective, Order, Rules, Ties
from gops_solver.game.units import units_of

_TYPED = "A game typed in"


def _typed(name: str, text: str) -> Any:
    return typer.Option(name, help=text, rich_help_panel=_TYPED)


def review(
    file: Annotated[Path | None, typer.Argument(metavar="[RECORD]", help="A file of game records.")] = None,
    game: Annotated[int | None, typer.Option(help="Which game of the file, from 1. Default: the last.")] = None,
    seat: Annotated[int, typer.Option(min=1, max=2, help="Whose side to take: player 1 or 2.")] = 1,
    objective: Annotated[Objective | None, typer.Option(help="Judge for this aim. Default: the record's.")] = None,
    from_round: Annotated[int, typer.Option(help="Skip earlier rounds. The last seven need no table.")] = 1,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw it to a .png, .svg or .pdf.")] = None,
    prizes: Annotated[str | None, _typed("--prizes", "The prizes in the order shown, such as 4,2,K.")] = None,
    mine: Annotated[str | None, _typed("--mine", "My bids in the order made.")] = None,
    theirs: Annotated[str | None, _typed("--theirs", "Their bids in the order made.")] = None,
    cards: Annotated[int | None, _typed("--cards", "Cards in each suit. Default: as many as rounds.")] = None,
    ties: Annotated[Ties | None, _typed("--ties", "What became of a tied prize. Default: split.")] = None,
    order: Annotated[Order | None, _typed("--order", "The order of the prizes. Default: random.")] = None,
    cache: CacheOption = None,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Split a game's result into mistakes and luck."""
    given: dict[str, Any] = {"cards": cards, "ties": ties, "order": order}
    stated = {rule: value for rule, value in given.items() if value is not None}
    if file is not None and (prizes, mine, theirs) == (None, None, None):
        record = _saved_game(file, game, stated)
    elif file is None and game is None and prizes and mine and theirs:
        record = _typed_game(prizes, mine, theirs, stated)
    else:
        raise InputError("Give either a record file, or a game typed in with all of --prizes, --mine and --theirs.")

    from gops_solver.analysis.review.result import check_plot_path

    if plot:
        check_plot_path(plot)  # before a solve that may take minutes
        check_not_input(plot, [file] if file else [])
    with progress_bar("Solving") as progress:
        found = gops.review(
            record, cache, objective=objective, seat=seat - 1, from_round=from_round, jobs=jobs, progress=progress
        )
    if plot:
        found.plot(plot)
        note(f"Wrote {printable(str(plot))}.")
    if as_json:
        show_json(found.as_dict())
    else:
        _show_rounds(found)
        _show_split(found)


def _saved_game(file: Path, game: int | None, stated: dict[str, Any]) -> Record:
    records = gops.read_records(file)
    if game is None and len(records) > 1:
        note(f"Reviewing the last of {len(records)} games. Choose another with --game.")
    if game is not None and not 1 <= game <= len(records):
        raise InputError(f"{file} has no game {game}. Choose from 1 to {len(records)}.")
    record = records[-1 if game is None else game - 1]
    for rule, value in stated.items():
        if value != (played := getattr(record.rules, rule)):
            raise InputError(f"That game was played with --{rule} {played}, not {value}. Leave --{rule} out.")
    return record


def _typed_game(prizes: str, mine: str, theirs: str, stated: dict[str, Any]) -> Record:
    shown = parse_cards(prizes)
    my_bids = parse_cards(mine)
    their_bids = parse_cards(theirs)
    highest = max(shown + my_bids + their_bids, default=1)
    if "cards" not in stated and 0 < len(shown) == len(my_bids) == len(their_bids) < highest:
        raise InputError(
            f"The game has {len(shown)} rounds but holds the {card_name(highest)}. "
            "Give every round, or the deck size with --cards if the game was broken off."
        )
    rules = replace(Rules(cards=highest), **stated)
    return Record(rules, ("me", "them"), shown, (my_bids, their_bids))


def _figure(value: float, review: "gops.Review") -> str:
    return f"{value:+z.{units_of(review.rules).digits}f}"


def _cost(cost: float, review: "gops.Review") -> str:
    return f"{abs(cost):.{units_of(review.rules).digits}f}" if cost else "-"


def _prize(position: Position) -> str:
    name = card_name(require_showing(position))
    return f"{name}+{position.pot}" if position.pot else name


def _show_rounds(review: "gops.Review") -> None:
    score = f"{review.scores[0]:g} to {review.scores[1]:g}" + ("" if review.finished else ", broken off")
    me, them = map(printable, review.players)
    show(f"{me} against {them}: {score} ({review.rules})\n")
    table = grid("Round", "Prize", "Bids", "My cost", "Their cost", "Luck", "Value", "My equilibrium mix, %")
    table.columns[-1].justify = "left"
    for played in review.rounds:
        table.add_row(
            str(played.number),
            _prize(played.position),
            f"{card_name(played.my_bid):>2} v {card_name(played.their_bid):<2}".rstrip(),
            _cost(played.my_cost, review),
            _cost(played.their_cost, review),
            _figure(played.deal_luck + played.bid_luck, review),
            _figure(played.value_after, review),
            mix_text(played.my_mix),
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
