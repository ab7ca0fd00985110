"""A second reader of a table's values, in plain Python and from the format's description, for the audit alone.

It shares no code with the kernel or the probe, so that a fault in their numbering cannot hide itself.
"""

from math import comb

from gops_solver.errors import DamagedTable
from gops_solver.game.cards import to_mask
from gops_solver.game.position import Position
from gops_solver.game.scoring import payoff
from gops_solver.solver.blocks import UNIT
from gops_solver.tablebase.table import Table


def _rank(places: list[int]) -> int:
    """The place of a set among the sets of its size, when they are sorted as bit masks."""
    return sum(comb(place, count) for count, place in enumerate(places, 1))


def matchup_of(position: Position) -> tuple[int, int, int]:
    """The matchup's number, its length, and -1 if it is stored with the seats swapped or else 1."""
    mine, theirs = set(position.mine), set(position.theirs)
    side = -1 if max(mine ^ theirs, default=0) in mine else 1
    first = mine if side == 1 else theirs
    shared = [place for place, card in enumerate(sorted(mine | theirs)) if card in mine & theirs]
    pattern = [place for place, card in enumerate(sorted(mine ^ theirs)) if card in first]
    k, a = len(mine), len(pattern)
    patterns = [(comb(2 * fewer, fewer) + 1) // 2 for fewer in range(a + 1)]
    before = sum(comb(k + fewer, 2 * fewer) * patterns[fewer] for fewer in range(a))
    return before + _rank(shared) * patterns[a] + _rank(pattern), k + a, side


def stored_value(table: Table, position: Position) -> float:
    """The value that the table gives to a position between rounds of a real game."""
    to_win = table.rules.objective == "win"
    if not position.prizes or (to_win and abs(position.lead) > sum(position.prizes) + position.pot):
        return payoff(table.rules, position.lead) * to_win
    row, length, side = matchup_of(position)
    found = table.block(to_mask(position.prizes), position.pot)
    if found is None or row >= len(found[0].lost if to_win else found[0].margins):
        raise DamagedTable(f"{table.folder} has no value for {position}.")
    block = found[0]
    if not to_win:
        return side * float(block.margins[row])
    lower_leads = block.ties[: side * position.lead + len(block.ties) // 2]
    place = int((lower_leads <= table.rules.cards - length).sum()) - int(block.lost[row])
    kept = block.chances[block.starts[row] : block.starts[row + 1]]
    return side * (-1.0 if place < 0 else int(kept[place]) / UNIT if place < len(kept) else 1.0)
