"""The two sides of a walk. A side gives its mixes in whole groups, and asks its bot as little as it can."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.arrays import Floats, Ints, Positions, by_place
from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.rules import Rules
from gops_solver.game.views import Views
from gops_solver.players.player import GAMES_IN_STEP, Bot
from gops_solver.players.reads import Reads
from gops_solver.walk import kernels
from gops_solver.walk.groups import Group, Hands, MixTable, Turn
from gops_solver.walk.study import slices

Item = TypeVar("Item")

MANY_POSITIONS = 20_000
"""More positions than this are split, to bound the memory of a bot's answer."""

MINE = 0
THEIRS = 1


class Side(Protocol):
    reads: Reads
    """How much of a position its mix depends on."""

    def mixes(self, turns: Sequence[Turn]) -> list[MixTable]:
        """A table for each of these turns, which are of one round."""


class AnyCard:
    """A side that may bid any card. Each has weight 1, so the walk's chances only say what can be reached."""

    reads = Reads.HAND

    def __init__(self, rules: Rules) -> None:
        self._every_card = np.ones((1, rules.cards))

    def mixes(self, turns: Sequence[Turn]) -> list[MixTable]:
        return [MixTable(np.zeros(len(turn.group), np.int32), self._every_card) for turn in turns]


class _Question(NamedTuple):
    """The rows of a turn's group that the bot is asked about."""

    turn: Turn
    rows: Ints


class BotSide:
    """A side that a bot plays, in the seat `MINE` or `THEIRS`.

    Positions that differ only in what the bot does not read share one question.
    """

    def __init__(self, bot: Bot, rules: Rules, seat: int) -> None:
        self.reads = reads = bot.reads
        self._bot = bot
        self._rules = rules
        self._seat = seat
        if reads == Reads.HAND:
            showings_and_hands = (rules.cards + 1, 1 << rules.cards)
            self._is_known = np.zeros(showings_and_hands, bool)
            self._known_mixes = np.zeros((*showings_and_hands, rules.cards))

    def mixes(self, turns: Sequence[Turn]) -> list[MixTable]:
        return self._by_hand(turns) if self.reads == Reads.HAND else self._by_position(turns)

    def remembered(self, turn: Turn) -> MixTable:
        """For a side that reads only its hand: its mixes in a turn that it has been asked about."""
        return MixTable(self._own_hands(turn.group).astype(np.int32), self._known_mixes[turn.showing])

    def _by_hand(self, turns: Sequence[Turn]) -> list[MixTable]:
        """The answer for a hand and a prize holds in every group, so it is kept for the whole walk."""
        questions = []
        for turn in turns:
            rows = kernels.mark_new_hands(self._own_hands(turn.group), self._is_known[turn.showing])
            if rows.size:
                questions.append(_Question(turn, rows))
        for (turn, rows), answer in zip(questions, self._answers(questions), strict=True):
            hands = self._own_hands(turn.group)[rows]
            self._known_mixes[turn.showing, hands, : answer.shape[1]] = answer
        return [self.remembered(turn) for turn in turns]

    def _by_position(self, turns: Sequence[Turn]) -> list[MixTable]:
        questions = []
        answer_rows = []
        for turn in turns:
            firsts, row_of = self._alike(turn.group)
            questions.append(_Question(turn, firsts))
            answer_rows.append(row_of)
        return list(map(MixTable, answer_rows, self._answers(questions)))

    def _alike(self, group: Group) -> tuple[Ints, NDArray[np.int32]]:
        """The first of each set of positions in which the bot sees no difference, and each position's set."""
        if self.reads >= Reads.LEAD:
            return np.arange(len(group)), np.arange(len(group), dtype=np.int32)
        seen = self._own_hands(group).astype(np.int64)
        if self.reads >= Reads.THEIR_HAND:
            other_hands = group.cells.theirs if self._seat == MINE else group.cells.mine
            seen |= other_hands.astype(np.int64) << MAX_CARDS
            seen |= group.axes.pots[group.cells.planes] << 2 * MAX_CARDS
        return kernels.distinct_rows(seen[:, None])

    def _own_hands(self, group: Group) -> Hands:
        return group.cells.mine if self._seat == MINE else group.cells.theirs

    def _answers(self, questions: Sequence[_Question]) -> list[Floats]:
        """For each question its mixes, with a column for each card of the hand."""
        if not questions:
            return []
        ends = np.cumsum([len(question.rows) for question in questions])
        mixes = np.empty((ends[-1], len(questions[0].turn.group.prizes)))
        done = 0
        for batch in batches(self._positions_in(questions), lambda positions: positions.size):
            positions = Positions.joined(*batch)
            answers = self._bot.mixes(Views.of_positions(positions, self._rules))
            mixes[done : done + positions.size] = by_place(answers, positions.mine, self._rules)
            done += positions.size
        return np.split(mixes, ends[:-1])

    def _positions_in(self, questions: Sequence[_Question]) -> Iterator[Positions]:
        for turn, rows in questions:
            for part in slices(len(rows), MANY_POSITIONS):
                positions = turn.group.positions(rows[part], turn.showing)
                yield positions if self._seat == MINE else positions.swapped()


def batches(items: Iterable[Item], positions_in: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Small items gathered into lists, in their order, since each question to a bot has a cost of its own."""
    batch = []
    positions = 0
    for item in items:
        batch.append(item)
        positions += positions_in(item)
        if positions >= GAMES_IN_STEP:
            yield batch
            batch = []
            positions = 0
    if batch:
        yield batch
