"""Put the payoffs of a matchup's games on the lanes, from the values of the layer below."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.arrays import Ints
from gops_solver.game.scoring import OUTCOMES
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.jit import inlined, step
from gops_solver.matrix.lanes import LANES, WIDTH, Array, Board, Lanes, gather, like, prefetch, read
from gops_solver.solver.below import FIRST_COLUMN, Below, holds_chances
from gops_solver.solver.blocks import UNIT
from gops_solver.solver.matchups import MOVE_BITS, MOVE_MASK, MOVES, SWAPPED
from gops_solver.solver.rounds import Rounds

# By move: the sign of the value below, and that of the round's reward.
_SIGN_BELOW = np.repeat([1.0, -1.0], SWAPPED)
_SIGN_OF_REWARD = np.tile(np.array(OUTCOMES, float), 2)

# Later games read later columns, in more rows than the processor can follow by itself. So each load asks for the
# cache lines that come next in its row, which are so many columns on.
_CHANCES_AHEAD = 16, 32, 48
_MARGINS_AHEAD = 48


class Sources(NamedTuple):
    """[move, cell]: where a cell's value comes from, and where it goes on the board.

    The cells of one move read the same columns of the layer below, so they are listed together.
    """

    row_starts: Array
    slots: Array
    counts: Array
    """Of each move's cells."""


class MatchupGames(NamedTuple):
    """The matrix games of one matchup, one for each lead of each round. They are all m by n."""

    m: int
    n: int
    sources: Sources
    rounds: Rounds
    below: Below


def new_sources() -> Sources:
    shape = MOVES, WIDTH * WIDTH
    return Sources(np.zeros(shape, np.int64), np.zeros(shape, np.int64), np.zeros(MOVES, np.uint64))


@step
def find_sources(cells: Array, shape: Array, row_starts: Array, sources: Sources) -> None:
    """Fill `sources` from a matchup's cells."""
    for move in range(MOVES):
        sources.counts[move] = 0
    for i in range(shape[0]):
        for j in range(shape[1]):
            move = cells[i, j] & MOVE_MASK
            cell = sources.counts[move]
            sources.row_starts[move, cell] = row_starts[cells[i, j] >> MOVE_BITS]
            sources.slots[move, cell] = i * WIDTH + j
            sources.counts[move] += 1


@inlined
def load_payoffs(games: MatchupGames, numbers: Lanes, payoffs: Board) -> None:
    """Load the game with each lane's number."""
    _, _, sources, rounds, below = games
    if holds_chances(below):
        for move in range(MOVES):
            columns = gather(rounds.columns, move * len(rounds.owners), numbers)
            unit = _SIGN_BELOW[move] / UNIT
            for cell in range(sources.counts[move]):
                row_start = sources.row_starts[move, cell]
                rest = like(payoffs, gather(below.chances, row_start, columns))
                payoffs[sources.slots[move, cell]] = rest * unit
                for ahead in _CHANCES_AHEAD:
                    prefetch(below.chances, row_start + columns[LANES - 1] + ahead)
    else:
        reward = gather(rounds.rewards, 0, numbers)
        for move in range(MOVES):
            columns = gather(rounds.columns, move * len(rounds.owners), numbers)
            sign = _SIGN_BELOW[move]
            won = reward * _SIGN_OF_REWARD[move]
            for cell in range(sources.counts[move]):
                rest = gather(below.margins, sources.row_starts[move, cell], columns)
                payoffs[sources.slots[move, cell]] = rest * sign + won


@inlined
def load_neighbours(games: MatchupGames, first: int, payoffs: Board) -> None:
    """Load the LANES games from `first` on, where each game has a column of its own, and nothing needs gathering."""
    _, _, sources, rounds, below = games
    reward = read(rounds.rewards, first)
    for move in range(MOVES):
        sign = _SIGN_BELOW[move]
        won = reward * _SIGN_OF_REWARD[move]
        for cell in range(sources.counts[move]):
            start = sources.row_starts[move, cell] + FIRST_COLUMN + first
            payoffs[sources.slots[move, cell]] = read(below.margins, start) * sign + won
            prefetch(below.margins, start + _MARGINS_AHEAD)


def matrices_of(cells: NDArray[np.uint32], rounds: Rounds, below: Below, numbers: Ints) -> Floats:
    """The payoffs of games of one shape, from `cells[game]`, for the solvers that take over where the kernel fails."""
    moves = cells & MOVE_MASK
    games = numbers[:, None, None]
    places = below.row_starts[cells >> MOVE_BITS] + rounds.columns[moves, games]
    rest = below.chances[places] / UNIT if below.chances.size else below.margins[places]
    matrices: Floats = rest * _SIGN_BELOW[moves] + rounds.rewards[games] * _SIGN_OF_REWARD[moves]
    return matrices
