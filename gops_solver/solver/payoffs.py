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

_COLUMNS_AHEAD = 24  # later games tend to read later columns, in more rows than the processor can follow by itself
_MARGINS_A_CACHE_LINE = 8


class Sources(NamedTuple):
    """For each cell of a matchup's matrix: where its value comes from, and where it goes on the board.

    The cells of one move read the same columns of the layer below, so they are listed together.
    """

    row_starts: Array
    slots: Array
    move_starts: Array
    """Where each move's cells begin, and at the end their count."""


class MatchupGames(NamedTuple):
    """The matrix games of one matchup, one for each lead of each round. They are all m by n."""

    m: int
    n: int
    sources: Sources
    rounds: Rounds
    below: Below


def new_sources() -> Sources:
    size = WIDTH * WIDTH
    return Sources(
        row_starts=np.zeros(size, np.int64),
        slots=np.zeros(size, np.int64),
        move_starts=np.zeros(MOVES + 1, np.uint64),
    )


@step
def find_sources(cells: Array, shape: Array, row_starts: Array, sources: Sources) -> None:
    """Fill `sources` from a matchup's cells."""
    cell = 0
    for move in range(MOVES):
        for i in range(shape[0]):
            for j in range(shape[1]):
                sources.row_starts[cell] = row_starts[cells[i, j] >> MOVE_BITS]
                sources.slots[cell] = i * WIDTH + j
                cell += cells[i, j] & MOVE_MASK == move  # a cell of another move is overwritten
        sources.move_starts[move + 1] = cell


@inlined
def load_payoffs(games: MatchupGames, numbers: Lanes, payoffs: Board) -> None:
    """Load the game with each lane's number."""
    _, _, sources, rounds, below = games
    if holds_chances(below):
        for move in range(MOVES):
            columns = gather(rounds.columns, move * len(rounds.owners), numbers)
            unit = _SIGN_BELOW[move] / UNIT
            for cell in range(sources.move_starts[move], sources.move_starts[move + 1]):
                rest = like(payoffs, gather(below.chances, sources.row_starts[cell], columns))
                payoffs[sources.slots[cell]] = rest * unit
                prefetch(below.chances, sources.row_starts[cell] + columns[LANES - 1] + _COLUMNS_AHEAD)
    else:
        reward = gather(rounds.rewards, 0, numbers)
        for move in range(MOVES):
            columns = gather(rounds.columns, move * len(rounds.owners), numbers)
            sign = _SIGN_BELOW[move]
            won = reward * _SIGN_OF_REWARD[move]
            for cell in range(sources.move_starts[move], sources.move_starts[move + 1]):
                rest = gather(below.margins, sources.row_starts[cell], columns)
                payoffs[sources.slots[cell]] = rest * sign + won


@inlined
def load_neighbours(games: MatchupGames, first: int, upcoming: Sources, payoffs: Board) -> None:
    """Load the LANES games from `first` on, where each game has a column of its own, and nothing needs gathering.

    Those columns do not fit the processor's cache, so the same part of the upcoming matchup is asked for meanwhile.
    """
    sources = games.sources
    margins = games.below.margins
    reward = read(games.rounds.rewards, first)
    for move in range(MOVES):
        sign = _SIGN_BELOW[move]
        won = reward * _SIGN_OF_REWARD[move]
        for cell in range(sources.move_starts[move], sources.move_starts[move + 1]):
            rest = read(margins, sources.row_starts[cell] + FIRST_COLUMN + first)
            payoffs[sources.slots[cell]] = rest * sign + won
            for part in range(0, LANES, _MARGINS_A_CACHE_LINE):
                prefetch(margins, upcoming.row_starts[cell] + first + part)


def matrices_of(cells: NDArray[np.uint32], rounds: Rounds, below: Below, numbers: Ints) -> Floats:
    """The payoffs of games of one shape, from `cells[game]`, for the solvers that take over where the kernel fails."""
    moves = cells & MOVE_MASK
    games = numbers[:, None, None]
    places = below.row_starts[cells >> MOVE_BITS] + rounds.columns[moves, games]
    rest = below.chances[places] / UNIT if below.chances.size else below.margins[places]
    matrices: Floats = rest * _SIGN_BELOW[moves] + rounds.rewards[games] * _SIGN_OF_REWARD[moves]
    return matrices
