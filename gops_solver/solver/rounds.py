"""The matrix games that a shard's stakes give to every matchup, and where each of their moves leads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.rules import Rules
from gops_solver.game.scoring import settle_duel
from gops_solver.solver.below import LOST, WON, column_numbers, spans
from gops_solver.solver.matchups import MOVES, SWAPPED
from gops_solver.solver.stakes import Ints, Stakes, purse_key, reach, rounds_from, worth

_LEADS = 1 << 12  # room for any lead beside a purse's place, in one sortable number


class Rounds(NamedTuple):
    """A round is a purse with a prize showing. It has a matrix game for each of the purse's leads, rising."""

    starts: Ints
    """Where each round's games begin, and at the end their count."""
    swings: NDArray[np.int16]
    """[1 + won, round]: the change in the lead."""
    purses: NDArray[np.uint32]
    """[1 + won, round]: the next purse, among those unpacked."""
    leads: NDArray[np.int16]
    rewards: NDArray[np.float64]
    """What the round's winner adds to the value of the next position."""
    columns: NDArray[np.uint32]
    """[game, move]: the next stakes, as a column of the layer below."""
    owners: Ints
    """The stakes whose mean each game joins, counted from the shard's first."""


def rounds_of(rules: Rules, here: Stakes, purses: range, below: Stakes) -> tuple[Rounds, Ints]:
    """The rounds of a range of purses, and the purses of the layer below that they lead to."""
    purse, showing = rounds_from(rules, here.prizes[purses.start : purses.stop])
    purse += purses.start
    left, pot = here.prizes[purse] ^ 1 << (showing - 1), here.pots[purse]
    # Rounds that are alike go side by side, since they tend to need the same pivots and to share a support.
    order = np.lexsort((worth(left), showing + pot))
    purse, showing, left, pot = purse[order], showing[order], left[order], pot[order]

    swings, pots = map(np.array, zip(*(settle_duel(rules, won, showing, pot) for won in (-1, 0, 1)), strict=True))
    rewards, swings = (0 * pot, swings) if rules.objective == "win" else (swings[2], 0 * swings)
    targets, limits = below.keys.searchsorted(purse_key(left, pots)), reach(rules, left, pots)
    # Unpacked in the order of first use, the stakes that neighbouring lanes read tend to share a cache line.
    needed, first_use, local = np.unique(targets.T, return_index=True, return_inverse=True)
    needed, local = needed[first_use.argsort()], first_use.argsort().argsort()[local].T

    counts = np.diff(here.starts)[purse]
    owners, game_round = spans(here.starts[purse], counts), np.repeat(np.arange(len(purse)), counts)
    places, column_of = column_numbers(below, needed)
    listed = np.repeat(np.arange(len(needed)), np.diff(below.starts)[needed]) * _LEADS + below.leads[places]
    columns = np.empty((len(owners), MOVES), np.uint32)
    for move in range(MOVES):
        outcome = move % SWAPPED
        lead = (here.leads[owners] + swings[outcome, game_round]) * (-1 if move >= SWAPPED else 1)
        undecided = abs(lead) <= limits[outcome, game_round]
        columns[:, move] = np.where(lead > 0, WON, LOST)
        found = listed.searchsorted((local[outcome, game_round] * _LEADS + lead)[undecided])
        columns[undecided, move] = column_of[found]

    rounds = Rounds(
        starts=np.r_[0, counts.cumsum()],
        swings=swings.astype(np.int16),
        purses=local.astype(np.uint32, order="C"),
        leads=here.leads[owners],
        rewards=rewards[game_round].astype(float),
        columns=columns,
        owners=owners - here.starts[purses.start],
    )
    return rounds, needed


def only_stakes(rounds: Rounds, kept: NDArray[np.bool_]) -> Rounds:
    """The games of the kept stakes, with those numbered anew."""
    games = kept[rounds.owners]
    starts = np.r_[0, games.cumsum()][rounds.starts]
    owners = (kept.cumsum() - 1)[rounds.owners[games]]
    return Rounds(
        starts, rounds.swings, rounds.purses, rounds.leads[games], rounds.rewards[games], rounds.columns[games], owners
    )
