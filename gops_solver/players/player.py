"""The one shape of every player, and the one way to ask it: views in arrays go in, and a mix for each comes out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from gops_solver.game.arrays import Floats
from gops_solver.game.cards import card_names
from gops_solver.game.rules import Rules, prize_name, prize_names
from gops_solver.game.view import Mix, View
from gops_solver.game.views import Views
from gops_solver.players.reads import Change, Reads
from gops_solver.support.errors import InputError, printable
from gops_solver.support.progress import Progress

GAMES_IN_STEP = 4096
"""So many games at once share NumPy's cost for a call, and still fit the processor's cache."""

# About how long a game takes, in seconds. It decides only whether other processes are worth starting.
ARRAY_GAME = 2e-6
SOLVED_GAME = 5e-5
SINGLE_GAME = 5e-4
SOLVING_GAME = 0.1


class Bot(ABC):
    """A player that has been started. It keeps whatever it learns, until `close` ends it."""

    games_at_once = GAMES_IN_STEP
    """How many games it may play in step. One that may learn sees one game at a time, in order."""
    reads = Reads.HISTORY
    """The most that its mixes have depended on. For a user's bot that is known only after `watch`."""

    @abstractmethod
    def mixes(self, views: Views) -> Floats:
        """For views of one round: a row for each, with the probability of each card of the deck."""

    def __call__(self, view: View) -> Mix:
        """The same for a single view. A bot that has a shorter way to it takes that."""
        return as_mix(self.mixes(Views.of([view]))[0].tolist())

    def watch(self) -> None:  # noqa: B027
        """From now on, follow what it reads and what it keeps."""

    def change(self) -> Change:
        """What has changed in it since `watch`."""
        return Change.NOTHING

    def close(self) -> None:  # noqa: B027
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class ViewBot(Bot):
    """The adapter for a bot that answers one view at a time."""

    @abstractmethod
    def __call__(self, view: View) -> Mix: ...

    def mixes(self, views: Views) -> Floats:
        return as_rows([self(view) for view in views], views.rules)


def as_mix(row: Iterable[float]) -> Mix:
    return {card: chance for card, chance in enumerate(row, 1) if chance}


def as_rows(mixes: Sequence[Mix], rules: Rules) -> Floats:
    rows = np.zeros((len(mixes), rules.cards + 1))
    games = np.repeat(np.arange(len(mixes)), [len(mix) for mix in mixes])
    rows[games, [card for mix in mixes for card in mix]] = [chance for mix in mixes for chance in mix.values()]
    return rows[:, 1:]


def _needs_nothing(jobs: int | None, progress: Progress) -> None:
    pass


@dataclass(frozen=True)
class Player:
    """How to start a bot, and what is known of it beforehand."""

    name: str
    make: Callable[[str, str], Bot]
    """From its name, and a seed for any random numbers of its own."""
    prepare: Callable[[int | None, Progress], object] = _needs_nothing
    """Long work that must come first, on so many cores, where the caller can see it and stop it."""
    learns: bool = False
    """Whether it may keep anything from game to game. One bot must then play the whole of a match."""
    is_users: bool = False
    """Whether it is a user's code or table, whose faults are the user's to mend."""
    path: Path | None = None
    """The user's file that it comes from."""
    solved_for: Rules | None = None
    """The rules of the solved table that it plays from, if any."""
    seconds_a_game: float = ARRAY_GAME

    def start(self, seed: str = "") -> Bot:
        """A fresh bot, apart from all others."""
        return self.make(self.name, seed)


def failed(name: str, view: View, error: InputError) -> InputError:
    """A bot's error, with whose it is and where it came."""
    rules = view.rules
    others = "hidden" if rules.hidden_bids else " and ".join(map(card_names, view.hands[1:]))
    return error.within(
        f"{printable(name)} failed in round {rules.cards - len(view.mine) + 1} (mine {card_names(view.mine)}, "
        f"theirs {others}, prizes {prize_names(rules, view.prizes)}, {prize_name(rules, view.showing)} showing, "
        f"lead {view.lead:g}, pot {view.pot}). "
    )
