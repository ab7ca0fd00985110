"""The matrix games that a shard's stakes give to every matchup, and where each of their moves leads."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.arrays import Bools, Ints, at_stake, points_in_masks
from gops_solver.game.rules import Rules, has_pot
from gops_solver.game.scoring import OUTCOMES, WON, banked, counted_lead, lead_counts, settle_duel
from gops_solver.matrix.lanes import LANES
from gops_solver.solver.below import LOSS_COLUMN, WIN_COLUMN, column_numbers
from gops_solver.solver.matchups import MOVES, SWAPPED
from gops_solver.solver.stakes import UNREACHABLE, Stakes, lead_limit, prizes_left, purse_key, rounds_from

_LEAD_ROOM = 1 << 16  # for any lead beside a purse's place, in one sortable number


class Rounds(NamedTuple):
    """A round is a purse with a prize showing. It has a matrix game for each of the purse's leads, rising."""

    starts: Ints
    """Where each round's games begin, and at the end their count."""
    swings: NDArray[np.float32]
    """[outcome, round]: the change in the counted lead."""
    purses: NDArray[np.int32]
    """[outcome, round]: the next purse, among those unpacked."""
    leads: NDArray[np.int16]
    rewards: NDArray[np.float64]
    """What each game's winner adds to the value of the next position."""
    columns: NDArray[np.int32]
    """[move, game]: the next stakes, as a column of the layer below."""
    owners: Ints
    """The stakes whose mean each game joins, counted from the shard's first."""
    own_columns: bool
    """Whether every move of game g reads column FIRST_COLUMN + g."""


def _in_solving_order(rules: Rules, here: Stakes, purses: range) -> tuple[Ints, Ints]:
    """Each round's purse and its prize showing.

    For points, rounds that are alike go side by side, since they tend to share a support: the stake rises, and so
    does its share of the points left. To win, those that leave the same prizes do, since they read the same values,
    and those that need few ties come first: most matchups meet no others.
    """
    places, showing = rounds_from(rules, here.prizes[purses.start : purses.stop])
    purse = purses.start + places
    left = prizes_left(rules, here.prizes[purse], showing)
    if lead_counts(rules):
        fewest_ties = np.array([here.ties[here.of_purse(at)].min(initial=UNREACHABLE) for at in purses])
        keys = left, fewest_ties[places]
    else:
        keys = -points_in_masks(rules, left), abs(at_stake(rules, showing, here.pots[purse]))
    order = np.lexsort(keys)
    return purse[order], showing[order]


def _numbered_by_first_use(targets: Ints) -> tuple[Ints, Ints]:
    """The different purses in `targets[outcome, round]`, and each target's place among them.

    In this order, the stakes that neighbouring lanes read tend to share a cache line.
    """
    different, first_use, places = np.unique(targets.T, return_index=True, return_inverse=True)
    by_first_use = first_use.argsort()
    new_places = by_first_use.argsort()
    return different[by_first_use], new_places[places].T


class _Columns:
    """Finds stakes among the purses that are unpacked."""

    def __init__(self, rules: Rules, below: Stakes, unpacked: Ints) -> None:
        places = np.repeat(np.arange(len(unpacked)), below.sizes[unpacked])
        self._keys = places * _LEAD_ROOM + below.leads[below.of_purses(unpacked)]
        self._columns = column_numbers(below, unpacked)
        self._limits = lead_limit(rules, below.prizes[unpacked], below.pots[unpacked])

    def find(self, places: Ints, leads: Ints) -> Ints:
        columns = np.where(leads > 0, WIN_COLUMN, LOSS_COLUMN)
        listed = abs(leads) <= self._limits[places]
        keys = places[listed] * _LEAD_ROOM + leads[listed]
        columns[listed] = self._columns[self._keys.searchsorted(keys)]
        return columns


def rounds_of(rules: Rules, here: Stakes, purses: range, below: Stakes) -> tuple[Rounds, Ints]:
    """The rounds of a range of purses, and the purses of the layer below that must be unpacked for them."""
    purse, showing = _in_solving_order(rules, here, purses)
    left = prizes_left(rules, here.prizes[purse], showing)
    swings, pots = settle_duel(rules, np.array(OUTCOMES)[:, None], at_stake(rules, showing, here.pots[purse]))
    targets = np.asarray(below.keys.searchsorted(purse_key(left, pots)))

    # With neither lead nor pot, a game reads a single column. A copy for each game spares the kernel from gathering.
    own_columns = not lead_counts(rules) and not has_pot(rules)
    if own_columns:
        unpacked = targets[0]
        next_purses = np.broadcast_to(np.arange(len(purse)), targets.shape)
    else:
        unpacked, next_purses = _numbered_by_first_use(targets)

    stakes = here.of_purses(purse)
    game_round = np.repeat(np.arange(len(purse)), here.sizes[purse])
    counted_swings = counted_lead(rules, swings)
    next_leads = here.leads[stakes] + counted_swings[:, game_round]
    finder = _Columns(rules, below, unpacked)
    columns = np.empty((MOVES, len(stakes)), np.int32)
    columns[:SWAPPED] = finder.find(next_purses[:, game_round], next_leads)
    columns[SWAPPED:] = finder.find(next_purses[:, game_round], -next_leads)

    rounds = Rounds(
        starts=np.r_[0, here.sizes[purse].cumsum()],
        swings=counted_swings.astype(np.float32),
        purses=next_purses.astype(np.int32),
        leads=here.leads[stakes],
        rewards=banked(rules, swings[OUTCOMES.index(WON), game_round]).astype(float),
        columns=columns,
        owners=stakes - here.starts[purses.start],
        own_columns=own_columns,
    )
    return rounds, unpacked


def _in_whole_batches(by_round: NDArray[Any]) -> NDArray[Any]:
    """The kernel reads LANES rounds at a time."""
    outcomes, count = by_round.shape
    padded = np.zeros((outcomes, count + -count % LANES), by_round.dtype)
    padded[:, :count] = by_round
    return padded


def only_stakes(rounds: Rounds, kept: Bools) -> Rounds:
    """The games of the kept stakes, with those numbered anew, and the rounds that still have a game."""
    games = kept[rounds.owners]
    starts = np.r_[0, games.cumsum()][rounds.starts]
    played = np.diff(starts) > 0
    new_owners = kept.cumsum() - 1
    return Rounds(
        starts=np.r_[0, starts[1:][played]],
        swings=_in_whole_batches(rounds.swings[:, played]),
        purses=_in_whole_batches(rounds.purses[:, played]),
        leads=rounds.leads[games],
        rewards=rounds.rewards[games],
        columns=np.ascontiguousarray(rounds.columns[:, games]),
        owners=new_owners[rounds.owners[games]],
        own_columns=rounds.own_columns and bool(games.all()),
    )
