"""`gops solve`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

import gops_solver as gops
from gops_solver import Rules, written_rules
from gops_solver.cli.options import (
    CacheOption,
    JobsOption,
    JsonOption,
)
from gops_solver.cli.output import grid, note, progress_bar, show, show_json, worded
from gops_solver.frontend import (
    WHOLE,
    Phrase,
    bound_text,
    counted,
    duration_text,
    parse_size,
    prize_name,
    size_text,
    units_of,
)

_NEVER = 1e-9  # a share up to this is rounding noise


def _work_to_do(needs: "gops.Estimate") -> str:
    return (
        f"To do, as estimated: {size_text(needs.disk_bytes)} of disk, up to {size_text(needs.memory_bytes)} "
        f"of memory, and about {duration_text(needs.seconds)} on {counted(needs.jobs, 'core')}."
    )


def _describe(rules: Rules, needs: "gops.Estimate", keep: int | None) -> str:
    lines = [f"{rules}: {needs.states:,} states, {needs.matrix_games:,} matrix games."]
    if needs.removed_bytes:
        lines.append(
            f"To remove: {size_text(needs.removed_bytes)} of the stored table, which only positions with fewer than "
            f"{keep} cards a hand read. They will be solved on demand, and `--keep 1` fills the table again."
        )
    if needs.shards_to_solve:
        lines.append(_work_to_do(needs))
    if needs.shards_to_solve or needs.removed_bytes:
        peak = size_text(needs.peak_disk_bytes)
        final = size_text(needs.final_disk_bytes)
        lines.append(f"The table takes {peak} at the peak, and {final} in the end.")
    else:
        lines.append("Every shard is there. A solve checks them, and rebuilds any that is damaged.")
    return "\n".join(lines)


def _describe_hidden(rules: Rules, needs: "gops.Estimate") -> str:
    stored = "A strategy within this tolerance is stored. A solve checks it, and starts again if it is damaged."
    work = _work_to_do(needs) if needs.shards_to_solve else stored
    return f"{rules}: {counted(needs.states, 'information set')} a seat.\n{work}"


def _percent(share: float) -> str:
    """In at most four characters, so that thirteen columns fit a terminal."""
    if share <= _NEVER:
        return "."
    return f"{share * 100:.1f}".replace("100.0", "100")


def _document(solution: "gops.Solution", rules: Rules) -> dict[str, Any]:
    opening = solution.opening
    figures = {name: figure for name, figure in vars(solution).items() if figure is not None}
    return figures | {"opening": opening.mixes.tolist(), "prizes": opening.prizes, "rules": written_rules(rules)}


def _guarantee(solution: "gops.Solution", rules: Rules) -> str:
    bound = bound_text(solution.error_bound)
    if rules.hidden_bids:
        return f"The best reply to this strategy gains at most {bound} {units_of(rules).gain}."
    return f"No value is off by more than {bound}."


def _show_opening(opening: "gops.Opening") -> None:
    show("The first move: how often to bid each card, in percent.\n")
    table = grid("prize", *(prize_name(opening.rules, card) for card in opening.rules.deck))
    for prize, mix in dict(zip(opening.prizes, opening.mixes, strict=True)).items():  # a prize may be repeated
        table.add_row(prize_name(opening.rules, prize), *map(_percent, mix))
    show(table)


def solve(
    rules: Rules = Rules(),
    keep: Annotated[
        int | None,
        typer.Option(
            metavar="K", help="Keep only what answers positions with K or more cards a hand. 1 is the whole table."
        ),
    ] = None,
    tolerance: Annotated[
        float | None, typer.Option(help="With --hidden-bids: the exploitability to reach. Default: 1e-4.")
    ] = None,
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
    budget = None if memory is None else parse_size(memory)
    from gops_solver.frontend import lack_of_disk, stored_keep, what_it_lacks

    needs = gops.estimate(rules, cache, jobs=jobs, memory=budget, keep=keep, tolerance=tolerance)
    say = show if dry_run and not as_json else note
    if keep is None and (kept := stored_keep(rules, cache)) != WHOLE:
        say(Phrase("{} Without `--keep {}`, a solve fills it again.", what_it_lacks(rules, kept), kept))
    say(_describe_hidden(rules, needs) if rules.hidden_bids else _describe(rules, needs, keep))
    if dry_run:
        if needs.disk_bytes and (lack := lack_of_disk(needs.disk_bytes, cache, can_trim=not rules.hidden_bids)):
            note(worded(lack))
        if as_json:
            unknown = ["opening", "error_bound", *(["exploitability"] if rules.hidden_bids else [])]
            show_json(dict.fromkeys(unknown) | asdict(needs))
        return
    with progress_bar("Solving") as progress:
        solution = gops.solve(
            rules,
            cache,
            jobs=jobs,
            memory=budget,
            scheduler=scheduler,
            keep=keep,
            tolerance=tolerance,
            progress=progress,
        )
    if as_json:
        show_json(_document(solution, rules))
    else:
        _show_opening(solution.opening)
        show(f"\nDone in {solution.seconds:.1f} s. {_guarantee(solution, rules)}")
