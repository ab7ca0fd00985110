"""Starting the bots of a series of games, each apart from the others, and ending them with it."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext

from gops_solver.game.view import Bot
from gops_solver.players.player import Player


@contextmanager
def seated(players: Sequence[Player], seed: int) -> Iterator[list[Bot]]:
    """A fresh bot for each player. Each user's bot draws from `random` and `numpy.random` by a seed of its own."""
    with ExitStack() as stack:
        seeds = own_seeds(players, seed)
        yield [stack.enter_context(started(player, own)) for player, own in zip(players, seeds, strict=True)]


def own_seeds(players: Sequence[Player], seed: int) -> Iterator[str]:
    for seat in range(len(players)):
        # Only users' bots are counted, so that one has the same seed in either seat against a built-in player.
        earlier = sum(other.is_user_code for other in players[:seat])
        yield f"bots {seed} {earlier}" if earlier else f"bots {seed}"


def started(player: Player, seed: str) -> AbstractContextManager[Bot]:
    if player.start_apart:
        return player.start_apart(seed)
    if not player.is_user_code:
        return nullcontext(player.start())
    from gops_solver.players.apart.dice import BotWithDice, Dice  # NumPy is slow to import

    return nullcontext(BotWithDice(player.start, Dice(seed, player.name)))
