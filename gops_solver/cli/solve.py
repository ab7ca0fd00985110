"""`gops solve`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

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
from gops_solver.cli.output import bound_text, grid, note, progress_bar, show, show_json
from gops_solver.game.cards import card_name
from gops_solver.game.rules import Rules
from gops_solver.resources import duration_text, parse_size, size_text

if TYPE_CHECKING:
    from gops_solver.tablebase.answers import Opening
    from gops_solver.tablebase.solve import Estimate


def _describe(rules: Rules, needs: "Estimate") -> str:
    size = f"{rules}: {needs.states:,} states, {needs.matrix_games:,} matrix games."
    if not needs.disk_bytes:
        return f"{size}\nAll of it is stored already."
    return (
        f"{size}\nTo do, as estimated: {size_text(needs.disk_bytes)} of disk, up to {size_text(needs.memory_bytes)} "
        f"of memory, and about {duration_text(needs.seconds)} on {needs.jobs} core{'s' * (needs.jobs > 1)}."
    )


def _show_opening(opening: "Opening") -> None:
    show("The first move: how often to bid each card, in percent.\n")
    table = grid("prize", *map(card_name, opening.rules.deck))
    for prize, mix in zip(opening.prizes, opening.mixes, strict=True):
        table.add_row(
            card_name(prize), *(f"{share * 100:.1f}".replace("100.0", "100") if share > 1e-9 else "." for share in mix)
        )
    show(table)


def solve(
    cards: CardsOption = 13,
    objective: ObjectiveOption = "points",
    ties: TiesOption = "split",
    order: OrderOption = "random",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what it would take, and stop.")] = False,
    memory: Annotated[
        str | None, typer.Option(metavar="SIZE", help="A budget such as 8GB. Default: 60% of what there is.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
    ] = None,
    cache: CacheOption = None,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Solve the whole game, store its table, and show the first move. A stopped solve goes on where it was."""
    rules, budget = Rules(cards, objective, ties, order), None if memory is None else parse_size(memory)
    from gops_solver.tablebase import solve as solver

    needs = solver.estimate(rules, cache, jobs=jobs, memory=budget)
    (show if dry_run and not as_json else note)(_describe(rules, needs))
    if dry_run:
        if needs.disk_bytes and (lack := solver.lack_of_disk(needs.disk_bytes, cache)):
            note(lack)
        if as_json:
            show_json({"opening": None, "error_bound": None} | asdict(needs))
        return
    with progress_bar("Solving") as progress:
        solution = solver.solve(rules, cache, jobs=jobs, memory=budget, scheduler=scheduler, progress=progress)
    if as_json:
        opening = solution.opening
        show_json(vars(solution) | {"opening": opening.mixes.tolist(), "prizes": opening.prizes, "rules": vars(rules)})
    else:
        _show_opening(solution.opening)
        show(f"\nDone in {solution.seconds:.1f} s. No value is off by more than {bound_text(solution.error_bound)}.")
