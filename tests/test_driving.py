"""The public API for driving a game oneself."""

import json
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from typer.testing import CliRunner

import gops_solver as gops
from gops_solver.cli.app import app

RULES = gops.Rules(5, ties="carry")


def own_dice(view):
    import random

    return random.choice(view.mine)


@pytest.mark.parametrize("specs", [["equilibrium", "random"], ["random", own_dice, "random"]])
def test_a_driven_game_is_the_first_game_of_the_match_with_that_seed(specs):
    records = []
    third = specs[2] if len(specs) == 3 else None
    gops.match(*specs[:2], RULES, third=third, games=1, seed=7, on_game=records.append)

    game = gops.Game(RULES, seats=len(specs), seed=7)
    with gops.start_players(specs, RULES, seats=len(specs), seed=7) as players:
        while not game.over:
            game.play([player.bid(game.view(seat)) for seat, player in enumerate(players)])
    assert [gops.record_of(game, [player.name for player in players])] == records


def test_a_position_follows_the_game():
    game = gops.Game(RULES, [4, 5, 1, 2, 3])
    position = game.view(0).position
    for bids in [(3, 3), (5, 1), (1, 2)]:
        game.play(np.array(bids))
        position = position.after_bids(RULES, *bids).turn_up(game.showing)
        assert position == game.view(0).position
    assert (position.lead, position.pot) == (8, 0)
    assert json.dumps(game.history[0]) == "[4, [3, 3]]"


def test_a_started_player_gives_its_mix():
    view = gops.Game(RULES, seed=Random(1)).view(0)
    with gops.start_players(["equilibrium"], RULES) as [player]:
        mix = player.mix(view)
    solved = gops.Tablebase(RULES).strategy(view.position).mine
    assert mix == pytest.approx({card: share for card, share in solved.items() if share})


def ask(view, specs=("random",)):
    with gops.start_players(specs, RULES) as [player]:
        player.bid(view)


def finished():
    game = gops.Game(gops.Rules(1))
    game.play([1, 1])
    return game


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: gops.Game(5), "must be a Rules"),
        (lambda: gops.Game(RULES, [1, 1]), "more than once"),
        (lambda: gops.Game(RULES, [6]), "not in a deck of 5"),
        (lambda: gops.Game(gops.Rules(2, order="ascending"), [2, 1]), "round 1 shows the A"),
        (lambda: gops.Game(RULES, RULES.deck, seed=1), "either"),
        (lambda: gops.Game(RULES, seed="one"), "whole number"),
        (lambda: gops.Game(RULES, seats=4), "two or three"),
        (lambda: gops.Game(RULES, []).view(0), "no prize for this round"),
        (lambda: gops.Game(RULES).view(2), "no seat 2"),
        (lambda: finished().view(0), "game is over"),
        (lambda: gops.record_of(finished(), "me"), "must be a list"),
        (lambda: gops.record_of(finished(), ["me"]), "1 players and 2 lists"),
        (lambda: gops.Position([1], [2], [3]).after_bids(RULES, 1, 2), "showing"),
        (lambda: gops.Position([1], [2], [3], 3).after_bids(RULES, 1, 1), "not in theirs"),
        (lambda: gops.Position([1], [2], [3], 3, pot=1).after_bids(gops.Rules(), 1, 2), "only when ties carry"),
        (lambda: gops.Position([1], [2], [3]).turn_up(4), "not among the prizes"),
        (lambda: ask(gops.Game(gops.Rules(4)).view(0)), "was started for"),
        (lambda: ask(gops.Game(RULES, seats=3).view(0)), "has 3 players"),
        (lambda: ask(gops.Game(RULES).view(0).position), "bids on a View"),
        (lambda: ask(None, "random"), "as a list"),
    ],
)
def test_misuse_is_explained(misuse, message):
    with pytest.raises(gops.InputError, match=message):
        misuse()


def test_a_strategy_gives_the_json_of_its_command():
    position = gops.Position([2, 4], [1, 3], [12, 13], 13)
    exact = gops.exact_strategy(position)
    command = "strategy --mine 2,4 --theirs 1,3 --prizes Q,K --showing K --json --exact"
    assert json.loads(CliRunner().invoke(app, command).stdout) == json.loads(json.dumps(exact.as_dict()))
    assert (exact.as_dict()["value"], exact.as_dict()["matrix"][0][0]) == ("313/25", "25")
    assert gops.Tablebase().strategy(position).as_dict().keys() == exact.as_dict().keys()

    huge = gops.ExactStrategy(position, gops.Rules(), Fraction(-1, 10**5000), {}, {}, {}, ())
    assert huge.as_dict()["value"] == "-1/1" + "0" * 5000
