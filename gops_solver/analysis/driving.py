"""Players for games that the caller drives, one at a time or many in step."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import numpy as np

from gops_solver.analysis.loading import load_player
from gops_solver.game.arrays import Floats, Ints
from gops_solver.game.chance import chosen_seed, draw, stream_of
from gops_solver.game.games import Batch, drawn, views_in
from gops_solver.game.referee import check_seats
from gops_solver.game.rules import Rules, check_rules
from gops_solver.game.view import View
from gops_solver.players.names import named_apart, streams_for
from gops_solver.players.player import Bot
from gops_solver.players.reads import Change
from gops_solver.players.registry import PlayerSpec
from gops_solver.support.errors import InputError, printable, quoted
from gops_solver.support.progress import Progress, silent
from gops_solver.tablebase.cache import CachePath


@dataclass(frozen=True, eq=False)
class StartedPlayer:
    """A player that is ready to bid, as `start_players` gives it. One that learns keeps what it sees."""

    name: str
    _rules: Rules = field(repr=False)
    _seats: int = field(repr=False)
    _bot: Bot = field(repr=False)
    _draws: np.random.Generator = field(repr=False)

    def mix(self, view: View) -> dict[int, float]:
        """The cards that it may bid, each with its probability."""
        if not isinstance(view, View):
            raise InputError(f"A player bids on a View, such as `game.view(0)`, not on {quoted(view)}.")
        self._check_game(view.rules, len(view.scores))
        return dict(self._bot(view))

    def bid(self, view: View) -> int:
        """A card drawn from its mix."""
        return draw(self.mix(view), self._draws.random())

    def mixes(self, batch: Batch) -> Floats:
        """By game and card. A bot that takes single views is shown the games in turn, so it may keep no notes."""
        views = views_in(batch)
        self._check_game(views.rules, len(views.scores))
        if len(views) == 1 or self._bot.games_at_once > 1:
            return self._bot.mixes(views)
        self._bot.watch()
        mixes = self._bot.mixes(views)
        if Change.NOTES in self._bot.change():
            raise InputError(
                f"{printable(self.name)} keeps something from one bid to the next, so it would mix these games up. "
                "Give it one game at a time, or set `positional = True` on it if what it keeps does not matter."
            )
        return mixes

    def bids(self, batch: Batch) -> Ints:
        """A card for each game, drawn from its mix there."""
        return drawn(self.mixes(batch), self._draws.random(len(batch)))

    def _check_game(self, rules: Rules, seats: int) -> None:
        if (rules, seats) != (self._rules, self._seats):
            raise InputError(
                f"{printable(self.name)} was started for {self._seats} players and {self._rules}, but this game has "
                f"{seats} players and {rules}. Give `start_players` the game's `rules` and `seats`."
            )


@contextmanager
def start_players(
    players: Iterable[PlayerSpec],
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    seats: int = 2,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Iterator[list[StartedPlayer]]:
    """Load these players for games of `seats` players, solve any table that they lack, and end them with the block.

    With a seed they `bid` as they would in a match against each other, if each is asked once a round.
    """
    check_rules(rules)
    check_seats(seats, rules)
    seed = chosen_seed(seed)
    if isinstance(players, str | os.PathLike) or not isinstance(players, Iterable):
        raise InputError('Give the players as a list, such as ["equilibrium"].')
    loaded = named_apart([load_player(spec, rules, cache, seats=seats) for spec in players])
    for player in loaded:
        player.prepare(jobs, progress)
    with ExitStack() as stack:
        yield [
            StartedPlayer(player.name, rules, seats, stack.enter_context(player.start(stream)), stream_of(stream))
            for player, stream in zip(loaded, streams_for(loaded, seed), strict=True)
        ]
