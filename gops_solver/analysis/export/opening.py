"""The equilibrium's first move as a per-prize table."""

from collections.abc import Sized

from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.game.rules import Rules, written_rules
from gops_solver.support.quantities import bound_text
from gops_solver.tablebase.answers import Opening


def opening_table(opening: Opening) -> PrizeTable:
    rules = opening.rules
    notes = opening_caveats(opening.prizes, rules)
    notes.append(f"Error bound of the values behind it: {bound_text(opening.error_bound)}.")
    if opening.source == "precomputed":
        notes.append("Precomputed: it was solved in advance and ships with the package.")
    facts = {
        "table": "opening",
        "rules": written_rules(rules),
        "source": opening.source,
        "error_bound": opening.error_bound,
    }
    rows = {prize: tuple(mix) for prize, mix in zip(opening.prizes, opening.mixes.tolist(), strict=True)}
    return PrizeTable(rows, f"Goofspiel, the first move: {rules}", tuple(notes), facts)


def opening_caveats(prizes: Sized, rules: Rules) -> list[str]:
    caveats = ["Used after the first move, this table does not play as the equilibrium does."]
    if len(prizes) < rules.cards:
        caveats.append(
            f"In {rules.order} order only one prize shows first; for the others a player of it bids at random."
        )
    return caveats
