"""How often each card is bid on each prize over whole games: by the equilibrium against itself, or by any player."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gops_solver.analysis.matches.series import play_pair
from gops_solver.analysis.run_settings import RunSettings
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.game.arrays import Floats
from gops_solver.game.chance import draws_of
from gops_solver.game.rules import Rules, can_show, written_rules
from gops_solver.players.player import Player
from gops_solver.players.playing import Luck, PlayedRound, blocks, play
from gops_solver.players.registry import load_built_in
from gops_solver.players.solved import SolvedBot
from gops_solver.support.errors import printable
from gops_solver.support.progress import Progress
from gops_solver.tablebase.probe import Tablebase
from gops_solver.walk.forward import Step, Walk
from gops_solver.walk.groups import Group, slots_of
from gops_solver.walk.sides import MINE, THEIRS, BotSide

EXACT_POSITIONS = 300_000
"""The most positions, each with a prize showing, that are followed before sampling takes over."""
SAMPLED_GAMES = 50_000
PLAYER_GAMES = 2_000
"""Fewer, since a user's bot answers one position at a time."""

_CAVEAT = "Played as a table, it does not play as the equilibrium does, whose mix depends on the position."
_PLAYER_CAVEAT = "Played as a table, it need not play as the player does: a row is a mean over many hands."


@dataclass(frozen=True)
class Bids:
    """How often each card was bid on each prize, in a sample of games."""

    chances: dict[int, tuple[float, ...]]
    """By prize, from the lowest, the chance of each card."""
    games: int
    standard_error: float
    """The largest of any chance."""


class BidCounter:
    """Is shown each round. It adds whole mixes rather than the bids drawn: the mean is the same, with less noise."""

    def __init__(self, rules: Rules, seats: Sequence[int]) -> None:
        self.games = 0
        self._rules = rules
        self._seats = seats
        self._sums = np.zeros((rules.cards, rules.cards))
        self._squares = np.zeros_like(self._sums)

    def __call__(self, played: PlayedRound) -> None:
        mixes = np.mean([played.mixes[seat] for seat in self._seats], axis=0)
        np.add.at(self._sums, played.games.showing - 1, mixes)
        np.add.at(self._squares, played.games.showing - 1, mixes**2)
        if played.games.hand_size == 1:
            self.games += len(played.games)

    def bids(self) -> Bids:
        """It takes two games."""
        means = self._sums / self.games  # every prize shows once in every game
        variance = max((self._squares / self.games - means**2).max(), 0)
        return Bids(_by_prize(means, self._rules), self.games, math.sqrt(variance / (self.games - 1)))


def average_table(tablebase: Tablebase, games: int | None, seed: int, progress: Progress) -> PrizeTable:
    """It is exact where that is cheap, unless `games` asks for a sample."""
    rules = tablebase.rules
    tablebase.require()
    exact = None if games else _exact_average(tablebase)
    title = f"Goofspiel, bids over whole games: {rules}"
    facts = {"table": "average", "rules": written_rules(rules), "exact": exact is not None}
    if exact is not None:
        origin = "Exact: every line of the equilibrium against itself, weighted by its chance."
        return PrizeTable(_by_prize(exact, rules), title, (origin, _CAVEAT), facts)
    bids = _sampled_average(tablebase, int(games or SAMPLED_GAMES), seed, progress)
    origin = _origin(bids, "the equilibrium against itself", seed)
    return PrizeTable(bids.chances, title, (origin, _CAVEAT), facts | _sample_facts(bids, seed))


def _exact_average(tablebase: Tablebase) -> Floats | None:
    """A row for each prize, from every line of play weighted by its chance. None if there are too many lines."""
    rules = tablebase.rules
    equilibrium = SolvedBot(tablebase)
    walk = Walk(rules, BotSide(equilibrium, rules, MINE), BotSide(equilibrium, rules, THEIRS), to_the_end=True)
    average = np.zeros((rules.cards, rules.cards))
    positions = _positions_with_a_prize(walk.first_group, rules)
    for _ in rules.deck:
        for arrival in walk.next_round():
            positions += _positions_with_a_prize(arrival.group, rules)
            if positions > EXACT_POSITIONS:
                return None
            for step in arrival.steps:
                average[step.turn.showing - 1] += _chance_of_each_bid(step, rules)
    return average


def _positions_with_a_prize(group: Group, rules: Rules) -> int:
    return len(group) * len(can_show(rules, group.prizes))


def _chance_of_each_bid(step: Step, rules: Rules) -> Floats:
    """For each card, the chance that a game takes this step and that I bid the card in it."""
    group = step.turn.group
    slots = slots_of(rules.cards, len(group.prizes))
    cards = slots.cards[group.cells.mine, : slots.size]
    mixes = step.mine.rows[step.mine.row_of, : slots.size]
    chances = (step.chances * step.turn.chance)[:, None] * mixes
    return np.bincount(cards.ravel(), chances.ravel(), minlength=rules.cards).astype(float)


def _sampled_average(tablebase: Tablebase, games: int, seed: int, progress: Progress) -> Bids:
    rules = tablebase.rules
    bots = [SolvedBot(tablebase)] * 2
    streams = draws_of(seed, ["first", "second"])
    counter = BidCounter(rules, seats=(0, 1))
    for block in blocks(range(games), bots):
        play(bots, Luck.of(rules, seed, streams, block), counter)
        progress(block.stop, games)
    return counter.bids()


def player_table(player: Player, settings: RunSettings, progress: Progress) -> PrizeTable:
    """Any player's bids. The opponent is `random`, which needs no table and leads it into all kinds of position."""
    rules = settings.rules
    counter = BidCounter(rules, seats=(0,))
    play_pair(player, load_built_in("random", rules), settings, progress, on_round=counter)
    bids = counter.bids()
    name = printable(player.name)
    facts = {"table": "player", "player": name, "rules": written_rules(rules), "exact": False}
    notes = _origin(bids, f"{name} against random", settings.seed), _PLAYER_CAVEAT
    title = f"Goofspiel, a player's bids: {rules}"
    return PrizeTable(bids.chances, title, notes, facts | _sample_facts(bids, settings.seed))


def _by_prize(by_slot: Floats, rules: Rules) -> dict[int, tuple[float, ...]]:
    """Equal prizes share a row."""
    return {prize: tuple(by_slot[np.equal(rules.prizes, prize)].mean(axis=0).tolist()) for prize in rules.prizes}


def _sample_facts(bids: Bids, seed: int) -> dict[str, Any]:
    return {"games": bids.games, "seed": seed, "standard_error": bids.standard_error}


def _origin(bids: Bids, who: str, seed: int) -> str:
    return (
        f"An estimate from {bids.games:,} games of {who} (seed {seed}); "
        f"the largest standard error of a probability is {bids.standard_error:.2g}."
    )
