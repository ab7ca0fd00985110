"""A user's function, class or policy of arrays that plays in our own process."""

import logging
import pickle
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator
from numpy.typing import ArrayLike

from gops_solver.game.arrays import Floats, held
from gops_solver.game.games import Batch
from gops_solver.game.rules import Rules
from gops_solver.game.view import Mix, View
from gops_solver.game.views import Views
from gops_solver.players.player import GAMES_IN_STEP, SINGLE_GAME, Bot, Player, as_mix, as_rows, failed
from gops_solver.players.reads import Change
from gops_solver.players.user.code import UserCode, checked_mix, failure_of
from gops_solver.players.user.state import state_of
from gops_solver.support.errors import InputError, printable, quoted

Result = TypeVar("Result")

_PATIENCE_SECONDS = 10.0


def batched(policy: Callable[[Batch], ArrayLike]) -> "ArrayPolicy":
    """Make a player of a function from a `Batch` to weights, with a row for each game and a column for each card."""
    if isinstance(policy, ArrayPolicy):
        return policy
    if isinstance(policy, type) or not callable(policy):
        raise InputError(f"`batched` takes a function of a batch, or an object to call, not {quoted(policy)}.")
    return ArrayPolicy(policy)


class ArrayPolicy:
    takes_batches = True

    def __init__(self, policy: Callable[[Batch], ArrayLike]) -> None:
        self.__wrapped__ = policy
        self.__name__ = getattr(policy, "__name__", type(policy).__name__)
        self.__doc__ = policy.__doc__
        self.positional = getattr(policy, "positional", False)

    def __call__(self, asked: View | Batch) -> Any:
        """The mix for a view. For a batch it is still the function that it was made of."""
        return self.__wrapped__(asked) if isinstance(asked, Batch) else next(self.each_mix([asked], set()))

    def each_mix(self, views: Sequence[View], fields_read: set[str]) -> Iterator[Mix]:
        weights = self.weights(Views.of(views), fields_read).tolist()
        return (checked_mix(as_mix(row), view.mine) for row, view in zip(weights, views, strict=True))

    def weights(self, views: Views, fields_read: set[str]) -> Floats:
        """Of the right shape, but not yet checked against the hands."""
        batch = Batch(views)
        try:
            answer = self.__wrapped__(batch)
            weights = _as_numbers(answer)
        except (Exception, SystemExit) as error:
            raise failure_of(error) from error
        finally:
            fields_read.update(vars(batch))  # a batch keeps each array that was read
        shape = (len(views), views.rules.cards)
        if weights is None or weights.shape != shape:
            found = quoted(answer) if weights is None else f"an array of shape {weights.shape}"
            raise InputError(
                f"It returned {found}. Return numbers of shape {shape}, "
                "with a row for each game and a column for each card of the deck."
            )
        return weights


def _as_numbers(answer: Any) -> Floats | None:
    try:
        array = np.asarray(answer)
    except ValueError:  # rows of different lengths
        return None
    return array.astype(float, copy=False) if np.isdtype(array.dtype, ("bool", "integral", "real floating")) else None


def function_player(found: Callable[..., Any], rules: Rules) -> Player:
    name = getattr(found, "__name__", type(found).__name__)
    return Player(name, FunctionMaker(found, rules), learns=True, is_users=True, seconds_a_game=SINGLE_GAME)


@dataclass(frozen=True)
class FunctionMaker:
    found: Callable[..., Any]
    rules: Rules

    def __call__(self, name: str, seed: str) -> Bot:
        return _FunctionBot(self.found, self.rules, name, seed)

    def copier(self) -> Callable[[str, str], Bot] | None:
        """Makes bots that share nothing with the function as it is now, nor with each other, if it can be copied."""
        with suppress(Exception):
            state = state_of(self.found)[""]
            return lambda name, seed: _FunctionBot(pickle.loads(state), self.rules, name, seed)
        return self if isinstance(self.found, type) else None


class _FunctionBot(Bot):
    def __init__(self, found: Callable[..., Any], rules: Rules, name: str, seed: str) -> None:
        self._name = name
        self._own_numbers = _OwnRandomNumbers(seed, name)
        self._code = self._own_numbers.call(UserCode, found, name, rules)
        self.positional = self._code.is_declared  # a file may hand this bot on as its own
        self.games_at_once = GAMES_IN_STEP if self._code.plays_in_step else 1

    def __call__(self, view: View) -> Mix:
        return self._own_numbers.call(self._mix, view)

    def mixes(self, views: Views) -> Floats:
        try:
            return self._own_numbers.call(self._by_arrays if self._code.array_policy else self._by_views, views)
        finally:
            self.reads = self._code.reads

    def watch(self) -> None:
        self._own_numbers.call(self._code.watch)
        self.reads = self._code.reads

    def change(self) -> Change:
        return self._own_numbers.call(self._code.change)

    def _mix(self, view: View) -> Mix:
        try:
            return self._code.mix(view)
        except InputError as error:
            raise failed(self._name, view, error) from error

    def _by_views(self, views: Views) -> Floats:
        return as_rows([self._mix(view) for view in views], views.rules)

    def _by_arrays(self, views: Views) -> Floats:
        try:
            weights: Floats = self._code.array_policy.weights(views, self._code.fields_read)  # type: ignore[union-attr]
        except InputError as error:
            raise error.within(f"{printable(self._name)} failed on a batch of {len(views):,} games. ") from error
        with np.errstate(over="ignore", invalid="ignore"):
            totals = np.einsum("gc->g", weights)
        is_allowed = (weights == 0) | (held(views.mine, views.rules) & (weights > 0))
        has_total = (totals > 0) & np.isfinite(totals)
        if not (is_allowed.all() and has_total.all()):
            row = int((is_allowed.all(axis=1) & has_total).argmin())
            self._refuse(weights[row].tolist(), views.at(row))
        return weights / totals[:, None]  # type: ignore[no-any-return]

    def _refuse(self, weights: list[float], view: View) -> None:
        """The checks of a single bid say what is wrong with a row."""
        try:
            checked_mix(as_mix(weights), view.mine)
        except InputError as error:
            raise failed(self._name, view, error) from None


class _OwnRandomNumbers:
    """`random` and `numpy.random` each have one generator for the whole process.

    So a bot's state is put in for the length of a call and taken out after it, and bots in other threads wait.
    """

    _turn = threading.RLock()
    _turns_taken = 0

    def __init__(self, seed: str, name: str) -> None:
        self._name = name
        chance = random.Random(seed)
        self._numpy_bits: np.random.BitGenerator = np.random.MT19937()
        np.random.RandomState(self._numpy_bits).seed(chance.getrandbits(32))
        self._state = chance.getstate()
        self._takes_turns = True

    def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        if not (self._takes_turns and self._wait_for_turn()):
            return function(*arguments)
        callers_state = random.getstate()
        callers_bits = get_bit_generator()
        try:
            random.setstate(self._state)
            set_bit_generator(self._numpy_bits)  # a hundred times quicker than `set_state`
            return function(*arguments)
        finally:
            self._state = random.getstate()
            self._numpy_bits = get_bit_generator()
            random.setstate(callers_state)
            set_bit_generator(callers_bits)
            self._turn.release()

    def _wait_for_turn(self) -> bool:
        """It gives up if one call keeps the turn for too long: that bot may be waiting for ours."""
        while self._takes_turns:
            taken = self._turns_taken
            if self._turn.acquire(timeout=_PATIENCE_SECONDS):
                _OwnRandomNumbers._turns_taken += 1
                return True
            self._takes_turns = self._turns_taken != taken
        logging.getLogger(__name__).warning(
            f"A bot in another thread has been busy for {_PATIENCE_SECONDS:.0f} seconds, so {self._name} now "
            "shares its random numbers, and the seed may not repeat these games. Name the bots as file.py:name."
        )
        return False
