"""Starting the bots of a series of games, each apart from the others, and ending them with it."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext

from gops_solver.game.view import Bot
from gops_solver.players.player import Player


@contextmanager
def seated(players: Sequence[Player], seed: int) -> Iterator[list[Bot]]:
    """A fresh bot for each player. Each user's bot draws from `random` and `numpy.random` by a seed of its own."""
    with ExitStack() as seats:
        bots = []
        for at, player in enumerate(players):
            earlier = sum(other.foreign for other in players[:at])
            own_seed = f"bots {seed} {earlier}" if earlier else f"bots {seed}"
            bots.append(seats.enter_context(_seat(player, own_seed)))
        yield bots


def _seat(player: Player, seed: str) -> AbstractContextManager[Bot]:
    if player.seat:
        return player.seat(seed)
    if not player.foreign:
        return nullcontext(player.start())
    from gops_solver.players.apart.dice import BotWithDice, Dice  # NumPy is slow to import

    return nullcontext(BotWithDice(player.start, Dice(seed, player.name)))
