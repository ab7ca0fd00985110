"""A game at a real table, whose prizes nobody knows ahead."""

from itertools import pairwise
from typing import NamedTuple

from gops_solver.game.position import Position, first_position, require_showing, with_sure_prize
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules, can_show, check_open_bids, prize_name, prize_names
from gops_solver.support.errors import InputError
from gops_solver.support.quantities import whole_number

PLAYERS = ("you", "them")


class _Moment(NamedTuple):
    position: Position
    record: Record


class FollowedGame:
    """Tell it each prize and both bids, and it keeps score and pot. A prize that must show is turned up for you.

    A step that is refused changes nothing.
    """

    def __init__(self, rules: Rules = Rules()) -> None:
        check_open_bids(rules, "Following a game")
        self.rules = rules
        start = with_sure_prize(first_position(rules), rules)
        self._moments = [_Moment(start, Record(rules, PLAYERS, (), ((), ())))]

    @property
    def position(self) -> Position:
        return self._moments[-1].position

    @property
    def record(self) -> Record:
        """The finished rounds, with the scores."""
        return self._moments[-1].record

    def turn_up(self, prize: int) -> None:
        prize = whole_number(prize, "The prize")
        if prize == self.position.showing:
            return
        self._check_not_over()
        allowed = can_show(self.rules, self.position.prizes)
        if prize not in allowed:
            choices = prize_names(self.rules, allowed)
            raise InputError(f"The {prize_name(self.rules, prize)} cannot show now. Choose from {choices}.")
        self._moments.append(_Moment(self.position.turn_up(prize), self.record))

    def play(self, my_bid: int, their_bid: int) -> None:
        self._check_not_over()
        prizes = (*self.record.prizes, require_showing(self.position))
        after = self.position.after_bids(self.rules, my_bid, their_bid)
        mine, theirs = self.record.bids
        record = Record(self.rules, PLAYERS, prizes, ((*mine, my_bid), (*theirs, their_bid)))
        self._moments.append(_Moment(with_sure_prize(after, self.rules), record))

    def undo(self) -> None:
        """Take back the last `turn_up` or `play`."""
        if len(self._moments) == 1:
            raise InputError("There is nothing to undo: the game is at its start.")
        self._moments.pop()

    def correct(self, rules: Rules) -> None:
        """Count the same steps again under other rules, such as a tie rule that was forgotten."""
        game = FollowedGame(rules)
        for before, after in pairwise(self._moments):
            if after.record == before.record:
                game.turn_up(require_showing(after.position))
            else:
                my_bids, their_bids = after.record.bids
                game.turn_up(after.record.prizes[-1])
                game.play(my_bids[-1], their_bids[-1])
        self.rules = rules
        self._moments = game._moments

    def _check_not_over(self) -> None:
        if self.record.finished:
            raise InputError("The game is over. Start a new one.")
