"""Train a value model, which needs no table, or measure one against exact solves.

With no table in the cache, only hands of 9 and 10 cards are measured, and a first move that is known.
"""

import argparse
import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from gops_solver.approximate.model import TYPICAL_ERRORS, ValueModel, read_model, shipped_path, write_model
from gops_solver.game.arrays import Floats
from gops_solver.game.rules import Rules
from gops_solver.tablebase.approximated import LARGEST_ENDING, MODELS, has_model, model_name
from gops_solver.tablebase.probe import Tablebase
from training.measuring import STYLES, measure
from training.positions import LARGEST_SOLVED

_TRAINING_SEED = 1
_MEASURING_SEED = 2
_ERRORS_IN_95_PERCENT = 1.96
_FEWER_FOR_A_CARD_MORE = 4  # of the positions that are solved one by one


def _train(rules: Rules, effort: float, path: Path) -> None:
    from training.fitting import trained_networks  # measuring needs no JAX

    networks = dict(trained_networks(rules, effort, np.random.default_rng(_TRAINING_SEED)))
    write_model(path, ValueModel({size: network for size, network in networks.items() if size > LARGEST_ENDING}))


def _games_by_size(rules: Rules, games: int, path: Path) -> dict[int, int]:
    """For each hand size that can be measured."""
    sizes = [size for size in read_model(path).networks if size <= rules.cards]
    if Tablebase(rules).stored:
        return dict.fromkeys(sorted(sizes), games)
    solved = {size: math.ceil(games / _FEWER_FOR_A_CARD_MORE ** (size - min(sizes))) for size in sorted(sizes)}
    has_known_opening = rules.prize_deck is None and rules in MODELS.values()
    known_opening = {rules.cards: games} if has_known_opening and rules.cards in sizes else {}
    return {size: count for size, count in solved.items() if size <= LARGEST_SOLVED} | known_opening


def _with_interval(figures: Floats) -> str:
    return f"{figures.mean():.5f} ± {_ERRORS_IN_95_PERCENT * figures.std(ddof=1) / np.sqrt(len(figures)):.5f}"


def _measure(rules: Rules, games: int, path: Path) -> dict[str, float]:
    """Print the figures. Returns by hand size the mean error of a bid's worth, over all kinds of play."""
    chance = np.random.default_rng(_MEASURING_SEED)
    typical_errors = {}
    print(f"{rules}\ncards {'play':<9}{'positions':>10}{'loss in a move':>20}{'worst':>9}{'error of a bid':>20}")
    for size, count in _games_by_size(rules, games, path).items():
        by_style = {style: measure(path, rules, size, style, count, chance) for style in STYLES}
        for style, (losses, bid_errors) in by_style.items():
            figures = f"{_with_interval(losses):>20}{losses.max():>9.4f}{_with_interval(bid_errors):>20}"
            print(f"{size:>5} {style:<9}{len(losses):>10,}{figures}", flush=True)
        in_all_styles = np.concatenate([errors.bid_errors for errors in by_style.values()])
        typical_errors[str(size)] = float(f"{in_all_styles.mean():.3g}")
    return typical_errors


def _note_typical_errors(rules: Rules, by_size: dict[str, float]) -> None:
    noted = json.loads(TYPICAL_ERRORS.read_text(encoding="ascii"))
    noted.setdefault(model_name(rules), {}).setdefault(str(rules.cards), {}).update(by_size)
    TYPICAL_ERRORS.write_text(json.dumps(noted, indent=1) + "\n", encoding="ascii")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/approximation", description=__doc__)
    parser.add_argument("action", choices=("train", "measure"))
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("--file", type=Path, help="in place of the package's model, whose errors then stay as noted")
    parser.add_argument("--effort", type=float, default=1, help="train on this share of the usual labels and steps")
    parser.add_argument("--cards", type=int, help="measure on this smaller deck")
    parser.add_argument("--games", type=int, default=200, help="measure so many for each hand size and kind of play")
    options = parser.parse_args()
    rules = MODELS[options.model]
    path = options.file or shipped_path(rules)
    if options.action == "train":
        _train(rules, options.effort, path)
        return

    if options.cards and (rules.prize_deck or not has_model(rules := replace(rules, cards=options.cards))):
        parser.error(f"{options.model} does not serve a deck of {options.cards} cards")
    typical_errors = _measure(rules, options.games, path)
    if not options.file:
        _note_typical_errors(rules, typical_errors)


if __name__ == "__main__":
    main()
