"""What sets each built-in player apart."""

from random import Random

import pytest
from asking import mix_of

from gops_solver import Game, Position, Rules, Tablebase, match, start_players
from gops_solver.game.view import view_of


@pytest.mark.parametrize(
    ("name", "showing", "pot", "mix"),
    [
        ("highest", 3, 0, {13: 1}),
        ("lowest", 3, 0, {2: 1}),
        ("matching", 3, 0, {6: 1}),
        ("one-above", 6, 0, {12: 1}),
        ("rank-matching", 3, 0, {2: 1}),
        ("rank-matching", 3, 5, {6: 1}),
        ("rank-matching", 3, 20, {13: 1}),
        ("saving", 6, 0, {2: 1}),
        ("saving", 9, 0, {12: 0.5, 13: 0.5}),
        ("counting", 11, 0, {12: 1}),
        ("counting", 9, 0, {12: 1}),
        ("counting", 3, 0, {6: 1}),
    ],
)
def test_a_heuristic_bids_as_it_says(name, showing, pot, mix):
    rules = Rules(ties="carry")
    view = view_of(Position([2, 6, 12, 13], [4, 5, 7, 11], [3, 6, 9, 11], showing, pot=pot), rules)
    assert mix_of(name, view) == mix


@pytest.mark.parametrize(("cards", "margin"), [(13, 65), (6, 9)])
def test_one_above_gains_what_the_best_reply_to_matching_does(cards, margin):
    result = match("one-above", "matching", Rules(cards), games=20, luck=False)
    assert (result.mean_margin, result.margin_stderr) == (margin, 0)


def test_matching_beats_random_by_the_margin_that_ross_found():
    result = match("matching", "random", games=2000, seed=1)
    assert result.mean_margin == pytest.approx((13**2 - 1) / 6, abs=3 * result.margin_stderr)
    assert result.margin_stderr < 0.4


@pytest.mark.parametrize("aim", ["points", "win"])
def test_the_equilibrium_bids_the_solved_mix_for_its_aim(aim):
    position = Position([1, 3, 5], [2, 3, 4], [1, 4, 5], 4, lead=-3)
    solved = Tablebase(Rules(5, aim)).strategy(position).mine
    assert mix_of(f"equilibrium:{aim}", view_of(position, Rules(5))) == pytest.approx(
        {c: p for c, p in solved.items() if p}
    )


def test_adaptive_follows_the_equilibrium_until_it_has_learnt_something():
    rules = Rules(6)
    view = Game(rules, rules.deck).view(0)
    assert mix_of("adaptive", view) == mix_of("equilibrium", view)


def test_adaptive_finds_no_habit_in_the_equilibrium():
    rules = Rules(6)
    chance = Random(1)
    with start_players(["adaptive", "equilibrium"], rules, seed=1) as (adaptive, solved):
        for _ in range(200):
            game = Game(rules, seed=chance)
            while not game.over:
                mix = adaptive.mix(game.view(0))
                assert mix == solved.mix(game.view(0))
                game.play([chance.choices(list(mix), mix.values())[0], solved.bid(game.view(1))])


@pytest.mark.parametrize("opponent", ["matching", "random", "highest", "lowest", "one-above", "saving"])
def test_adaptive_punishes_a_habit_harder_than_the_equilibrium(opponent):
    adaptive, solved = (
        match(name, opponent, Rules(6), games=200, seed=1).players[0].luck_adjusted
        for name in ("adaptive", "equilibrium")
    )
    assert adaptive.low > solved.high


def test_adaptive_notices_a_change_of_habit():
    margins = []

    def turncoat(view):
        return view.showing if len(margins) < 150 else view.showing % 6 + 1

    match(
        "adaptive",
        turncoat,
        Rules(6),
        games=400,
        seed=1,
        on_game=lambda game: margins.append(game.scores[0] - game.scores[1]),
    )
    assert sum(margins[100:150]) / 50 > 5
    assert sum(margins[350:]) / 50 > 3
