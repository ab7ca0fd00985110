"""How often the equilibrium bids each card for each prize, over whole games against itself."""

from typing import Any

import numpy as np

from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.game.arrays import Floats
from gops_solver.game.chance import draws_of
from gops_solver.game.rules import Rules, can_show, written_rules
from gops_solver.players.playing import Luck, PlayedRound, blocks, play
from gops_solver.players.solved import SolvedBot
from gops_solver.support.progress import Progress
from gops_solver.tablebase.probe import Tablebase
from gops_solver.walk.forward import Step, Walk
from gops_solver.walk.groups import Group, slots_of
from gops_solver.walk.sides import MINE, THEIRS, BotSide

EXACT_POSITIONS = 300_000
"""The most positions, each with a prize showing, that are followed before sampling takes over."""
SAMPLED_GAMES = 50_000

_CAVEAT = "Played as a table, it does not play as the equilibrium does, whose mix depends on the position."


def average_table(tablebase: Tablebase, games: int | None, seed: int, progress: Progress) -> PrizeTable:
    """It is exact where that is cheap, unless `games` asks for a sample."""
    rules = tablebase.rules
    tablebase.require()
    average = None if games else _exact_average(tablebase)
    facts: dict[str, Any] = {"table": "average", "rules": written_rules(rules), "exact": average is not None}
    origin = "Exact: every line of the equilibrium against itself, weighted by its chance."
    if average is None:
        games = int(games or SAMPLED_GAMES)
        average, errors = _sampled_average(tablebase, games, seed, progress)
        facts |= {"games": games, "seed": seed, "standard_error": float(errors.max())}
        origin = (
            f"An estimate from {games:,} games of the equilibrium against itself (seed {seed}); "
            f"the largest standard error of a probability is {errors.max():.2g}."
        )
    rows = {prize: tuple(mix) for prize, mix in zip(rules.deck, average.tolist(), strict=True)}
    return PrizeTable(rows, f"Goofspiel, bids over whole games: {rules}", (origin, _CAVEAT), facts)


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


def _sampled_average(tablebase: Tablebase, games: int, seed: int, progress: Progress) -> tuple[Floats, Floats]:
    """The same from sampled games, and each entry's standard error.

    A game adds both seats' whole mixes rather than the bids drawn from them: the mean is the same, with less noise.
    """
    rules = tablebase.rules
    bots = [SolvedBot(tablebase)] * 2
    streams = draws_of(seed, ["first", "second"])
    sums = np.zeros((rules.cards, rules.cards))
    squares = np.zeros_like(sums)

    def add_round(played: PlayedRound) -> None:
        mixes = np.mean(played.mixes, axis=0)
        np.add.at(sums, played.games.showing - 1, mixes)
        np.add.at(squares, played.games.showing - 1, mixes**2)

    for block in blocks(range(games), bots):
        play(bots, Luck.of(rules, seed, streams, block), add_round)
        progress(block.stop, games)
    mean = sums / games  # every prize shows once in every game
    variance = np.maximum(squares / games - mean**2, 0)
    return mean, np.sqrt(variance / (games - 1))
