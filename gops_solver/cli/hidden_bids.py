"""Showing the strategy for hidden bids: the answer of `gops strategy`, and a hint in `gops play`."""

from pathlib import Path

import gops_solver as gops
from gops_solver import GopsError, View
from gops_solver.cli.faces import negative_stake_text
from gops_solver.cli.output import grid, progress_bar, show, worded
from gops_solver.frontend import (
    bound_text,
    decided_text,
    moment_text,
    prize_name,
    result_of,
    seen_rounds,
    units_of,
)


def show_answer(answer: "gops.HiddenMix") -> None:
    pot = f", pot {answer.pot}" if answer.pot else ""
    show(f"{answer.rules}\n{moment_text(answer.history, answer.showing, answer.rules)}, lead {answer.lead}{pot}\n")
    if (stake := answer.showing + answer.pot) < 0:
        show(f"{negative_stake_text(stake)}\n")
    _show_mix(answer)
    gain = f"{bound_text(answer.exploitability)} {units_of(answer.rules).gain}"
    show(f"\nAgainst the whole strategy, a best response gains at most {gain}.")


def show_hint(view: View, cache: Path | None, max_seconds: float) -> None:
    try:
        with progress_bar("Solving") as progress:
            seen = seen_rounds(view)
            answer = gops.hidden_strategy(
                seen, view.showing, view.rules, cache, max_seconds=max_seconds, progress=progress
            )
    except GopsError as error:
        show(f"No hint. {worded(error)}")
        return
    _show_mix(answer)


def _show_mix(answer: "gops.HiddenMix") -> None:
    if answer.decided:
        show(decided_text(result_of(answer.lead)))
        return
    table = grid("card", "  the best reply bids it" if answer.best_reply else "  the equilibrium bids it")
    for card, share in answer.mine.items():
        table.add_row(prize_name(answer.rules, card), f"{share:.2%}")
    show(table)
    if answer.best_reply:
        how_often = "hardly ever" if answer.reach else "never"
        show(f"\nThe equilibrium {how_often} makes the earlier bids, so this is the best reply to it from here.")
