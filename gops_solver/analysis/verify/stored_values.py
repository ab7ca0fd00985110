"""A second reader of a table's values, in plain Python and from the format's description, for the audit alone.

It is independent on purpose. It numbers matchups and sets of prizes, finds a lead in a row and says when a game is
decided by itself, with no code of the kernel, the probe or `game/scoring.py`, so that a fault in those cannot hide
itself. Do not merge it with them: a change to the rules or the format must be made here a second time.
"""

from math import comb
from typing import NamedTuple

from gops_solver.game.position import Position
from gops_solver.game.rules import Rules
from gops_solver.solver.blocks import UNIT, Block
from gops_solver.support.errors import DamagedTable
from gops_solver.tablebase.table import Table


class Matchup(NamedTuple):
    number: int
    length: int
    """The number of different cards in the two hands."""
    side: int
    """-1 if it is stored with the seats swapped, or else 1."""


def _rank(places: list[int]) -> int:
    """The place of a set among the sets of its size, when they are sorted as bit masks."""
    return sum(comb(place, count) for count, place in enumerate(places, 1))


def _pattern_count(own_cards: int) -> int:
    """The ways in which two hands' own cards can interleave, not counting a swap of seats."""
    return (comb(2 * own_cards, own_cards) + 1) // 2


def matchup_of(position: Position) -> Matchup:
    mine, theirs = set(position.mine), set(position.theirs)
    shared = mine & theirs
    unshared = mine ^ theirs
    swapped = max(unshared, default=0) in mine
    first_hand = theirs if swapped else mine
    shared_places = [place for place, card in enumerate(sorted(mine | theirs)) if card in shared]
    pattern = [place for place, card in enumerate(sorted(unshared)) if card in first_hand]

    k = len(mine)
    own_cards = len(pattern)
    with_fewer_own_cards = sum(comb(k + fewer, 2 * fewer) * _pattern_count(fewer) for fewer in range(own_cards))
    number = with_fewer_own_cards + _rank(shared_places) * _pattern_count(own_cards) + _rank(pattern)
    return Matchup(number, length=k + own_cards, side=-1 if swapped else 1)


def stored_mask(position: Position, rules: Rules) -> int:
    """Each prize left takes the highest free bit of the prizes that play like it."""
    signs_count = rules.ties == "carry" or rules.order != "random"
    free = {bit: prize if signs_count else abs(prize) for bit, prize in enumerate(rules.prizes)}
    mask = 0
    for prize in position.prizes:
        bit = max(bit for bit, worth in free.items() if worth == (prize if signs_count else abs(prize)))
        del free[bit]
        mask |= 1 << bit
    return mask


def _chance(block: Block, row: int, lead: int, most_ties: int) -> float:
    """A row has a place for each lead that its matchup can meet: first the losses, then the kept values, then wins."""
    place_of_lead_0 = len(block.ties) // 2
    ties_for_lower_leads = block.ties[: place_of_lead_0 + lead]
    place = int((ties_for_lower_leads <= most_ties).sum())
    place_among_kept = place - int(block.lost[row])
    kept = block.chances[block.starts[row] : block.starts[row + 1]]
    if place_among_kept < 0:
        return -1.0
    if place_among_kept >= len(kept):
        return 1.0
    return int(kept[place_among_kept]) / UNIT


def stored_value(table: Table, position: Position) -> float:
    """The value that the table gives to a position between rounds of a real game."""
    to_win = table.rules.objective == "win"
    is_over = not position.prizes
    if to_win and (is_over or abs(position.lead) > sum(map(abs, position.prizes)) + abs(position.pot)):
        return (position.lead > 0) - (position.lead < 0)
    if is_over:
        return 0.0

    row, length, side = matchup_of(position)
    found = table.block(stored_mask(position, table.rules), position.pot)
    block = found[0] if found else None
    if block is None or row >= len(block.lost if to_win else block.margins):
        raise DamagedTable(f"{table.folder} has no value for {position}.")
    if to_win:
        return side * _chance(block, row, side * position.lead, most_ties=table.rules.cards - length)
    return side * float(block.margins[row])
