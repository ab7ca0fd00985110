"""How the terminal asks for an answer that may be approximate, and marks one that is."""

from dataclasses import dataclass
from pathlib import Path

import gops_solver as gops
from gops_solver.cli.output import note, progress_bar


def note_if_not_approximated(rules: "gops.Rules") -> None:
    from gops_solver.frontend import check_approximable, has_model

    check_approximable(rules, rules.cards)
    if not has_model(rules):
        note(f"No approximation is shipped for {rules}, so the answers are exact, and may have to be solved first.")


@dataclass(frozen=True)
class Adviser:
    rules: "gops.Rules"
    cache: Path | None
    jobs: int | None
    may_approximate: bool

    def strategy(self, position: "gops.Position", max_seconds: float) -> "gops.Strategy | gops.ApproximateStrategy":
        with progress_bar("Solving") as progress:
            if self.may_approximate:
                return gops.approximate_strategy(
                    position, self.rules, self.cache, max_seconds=max_seconds, jobs=self.jobs, progress=progress
                )
            tablebase = gops.Tablebase(self.rules, self.cache, jobs=self.jobs, progress=progress)
            return tablebase.strategy(position, max_seconds=max_seconds)


def approximate_text(typical_error: float, *games: "gops.Rules") -> str:
    from gops_solver.frontend import error_estimated_above

    text = f"Approximate, with no error bound: what a bid is worth is typically off by {typical_error:.2g}."
    for rules in games:
        if hand_size := error_estimated_above(rules):
            return f"{text} With over {hand_size} cards a hand that is an estimate, not a measure."
    return text
