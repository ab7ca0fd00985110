"""Starting the bots of a series of games, each apart from the others, and ending them with it."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext

from gops_solver.game.view import Bot
from gops_solver.players.player import Player


@contextmanager
def seated(players: Sequence[Player], seed: int) -> Iterator[list[Bot]]:
    """A fresh bot for each player. Each user's bot draws from `random` and `numpy.random` by a seed of its own."""
    with ExitStack() as stack:
        bots = []
        for seat, player in enumerate(players):
            # Only users' bots are counted, so that one has the same seed in either seat against a built-in player.
            earlier = sum(other.is_user_code for other in players[:seat])
            own_seed = f"bots {seed} {earlier}" if earlier else f"bots {seed}"
            bots.append(stack.enter_context(_started(player, own_seed)))
        yield bots


def _started(player: Player, seed: str) -> AbstractContextManager[Bot]:
    if player.start_apart:
        return player.start_apart(seed)
    if not player.is_user_code:
        return nullcontext(player.start())
    from gops_solver.players.apart.dice import BotWithDice, Dice  # NumPy is slow to import

    return nullcontext(BotWithDice(player.start, Dice(seed, player.name)))
