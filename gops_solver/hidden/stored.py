"""Reading what a solve has stored."""

from pathlib import Path
from typing import NamedTuple

from gops_solver.game.rules import Rules
from gops_solver.hidden.iteration import State
from gops_solver.hidden.public import Floats
from gops_solver.hidden.size import tree_size
from gops_solver.hidden.strategy import HiddenStrategy
from gops_solver.hidden.tree import FIRST_NODE, tree_of
from gops_solver.tablebase.strategy_file import Header, read_strategy, strategy_damage


class Checkpoint(NamedTuple):
    header: Header
    state: State


def _read(folder: Path, rules: Rules, count: int | None) -> tuple[Header, list[Floats]] | None:
    found = read_strategy(folder, rules, count)
    if found is None:
        return None
    header, _ = found
    # The kernels check no bounds, so not even a file with sound checksums may be of another size.
    if header.sequences != FIRST_NODE + tree_size(rules).sequences or len(header.checksums) != len(State._fields):
        raise strategy_damage(folder, rules, "wrong size")
    return found


def read_checkpoint(folder: Path, rules: Rules) -> Checkpoint | None:
    """The whole file, if there is one."""
    found = _read(folder, rules, count=None)
    return Checkpoint(found[0], State._make(found[1])) if found else None


def strategy_from(rules: Rules, header: Header, total: Floats) -> HiddenStrategy:
    tree = tree_of(rules)
    return HiddenStrategy(rules, tree, tree.normalised(total), header.exploitability)


def stored_strategy(folder: Path, rules: Rules) -> HiddenStrategy | None:
    """Without reading the rest of the file."""
    found = _read(folder, rules, count=1)
    return strategy_from(rules, found[0], found[1][0]) if found else None
