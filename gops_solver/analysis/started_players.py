"""Players for a game that the caller drives: a person in the terminal, or a user's own loop."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random

from gops_solver.analysis.loading import load_player
from gops_solver.game.chance import chance_for_draws, chosen_seed
from gops_solver.game.referee import check_seats
from gops_solver.game.rules import Rules, check_rules
from gops_solver.game.view import Bot, View
from gops_solver.players.names import named_apart
from gops_solver.players.needs import prepare_players, require_tables
from gops_solver.players.player import draw, mix_of
from gops_solver.players.registry import PlayerSpec
from gops_solver.players.seating import seated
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
    _draws: Random = field(repr=False)

    def mix(self, view: View) -> dict[int, float]:
        """The cards that it may bid, each with its probability."""
        if not isinstance(view, View):
            raise InputError(f"A player bids on a View, such as `game.view(0)`, not on {quoted(view)}.")
        if view.rules != self._rules or len(view.hands) != self._seats:
            raise InputError(
                f"{printable(self.name)} was started for {self._seats} players and {self._rules}, but this game has "
                f"{len(view.hands)} players and {view.rules}. Give `start_players` the game's `rules` and `seats`."
            )
        return dict(mix_of(self._bot, view, self.name))

    def bid(self, view: View) -> int:
        """A card drawn from its mix."""
        return draw(self.mix(view), self._draws)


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

    With a seed they bid as they would in a match, if they are asked once a round and in the order given.
    """
    check_rules(rules)
    check_seats(seats)
    seed = chosen_seed(seed)
    if isinstance(players, str | os.PathLike) or not isinstance(players, Iterable):
        raise InputError('Give the players as a list, such as ["equilibrium"].')
    loaded = named_apart([load_player(spec, rules, cache, seats=seats) for spec in players])
    require_tables(loaded, cache, None, jobs, progress)
    prepare_players(loaded, progress)
    draws = chance_for_draws(seed)
    with seated(loaded, seed) as bots:
        yield [StartedPlayer(player.name, rules, seats, bot, draws) for player, bot in zip(loaded, bots, strict=True)]
