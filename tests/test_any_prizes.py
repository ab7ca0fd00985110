"""Decks whose prizes are negative, zero or repeated, against the plain recursion and the rules as the box has them."""

import json
import random
from itertools import product

import numpy as np
import plain_solver
import pytest

import gops_solver as gops

DECKS = [(-2, -1, 1, 3), (3, 0, 3, -3), (0, 0, 2, -2), (5, 5, 5, 5), (1000, -999, 1, 400), (-1, -2, -3, -3)]
VARIANTS = list(product(["points", "win"], ["split", "carry"], ["random", "ascending", "descending", "listed"]))


def random_deck(chance):
    return chance.choice([*DECKS, *([chance.randint(-4, 6) for _ in range(4)] for _ in DECKS)])


def views_of_a_game(rules, chance):
    game = gops.Game(rules, seed=chance)
    while not game.over:
        yield game.view(0), game.order[len(game.history) :]
        game.play([chance.choice(hand) for hand in game.hands])


@pytest.mark.parametrize("variant", VARIANTS)
def test_tables_subgames_and_fractions_agree_with_the_plain_recursion(variant, tmp_path):
    chance = random.Random(str(variant))
    rules = gops.Rules(None, *variant, prize_deck=random_deck(chance))
    gops.solve(rules, tmp_path / "solved")
    stored, on_demand = gops.Tablebase(rules, tmp_path / "solved"), gops.Tablebase(rules, tmp_path / "empty")
    for _ in range(4):
        for view, to_come in views_of_a_game(rules, chance):
            prizes = to_come if rules.order == "listed" else view.prizes
            lead = view.lead * (rules.objective == "win")
            plain = plain_solver.payoff_matrix(variant, view.mine, view.theirs, prizes, view.showing, lead, view.pot)
            answer = stored.strategy(view.position)
            assert answer.source == "table" or answer.decided or not any((*view.prizes, view.pot))
            assert answer.error_bound < 1e-7
            assert answer.matrix == pytest.approx(plain, abs=1e-7)
            assert on_demand.strategy(view.position).matrix == pytest.approx(plain, abs=1e-7)
            exact = gops.exact_strategy(view.position, rules)
            assert abs(answer.value - exact.value) <= answer.error_bound


def test_a_negative_stake_goes_to_the_lower_bid_and_signs_cancel_in_the_pot():
    game = gops.Game(gops.Rules(ties="carry", prize_deck=[-5, -1, 2, 3, 4]), order=[-1, -5, 2, 3, 4])
    assert game.play([1, 2]) == (-1, 0)
    assert game.play([3, 3]) == (0, 0)
    assert game.play([5, 1]) == (0, -3)
    assert game.play([2, 4]) == (0, 3)
    assert game.play([4, 5]) == (0, 4)


def test_the_first_move_on_a_vulture():
    rules = gops.Rules(ties="carry", prize_deck=[-2, -1, 1, 3])
    answer = gops.Tablebase(rules).strategy(gops.parse_position(rules, showing="-2"))
    assert list(answer.mine.values()) == pytest.approx([0.4278, 0.1069, 0.4653, 0], abs=1e-4)


def test_equal_games_have_equal_rules():
    assert gops.Rules(prize_deck=[3, 1, 2]) == gops.Rules(3)
    assert gops.Rules(prize_deck=[4, -1]) == gops.Rules(prize_deck=np.array([-1, 4]))
    assert gops.Rules(order="listed", prize_deck=[4, -1]) != gops.Rules(order="listed", prize_deck=[-1, 4])
    assert gops.Rules.named("gops") == gops.Rules(13, "win", "carry")
    assert gops.Rules.named("geier", ties="discard") == gops.Rules(
        15, "win", "discard", prize_deck=[-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
    )


def test_no_game_reads_the_table_or_the_memo_of_another(tmp_path):
    decks = [(1, 2, 3, 4), (1, 2, 3, 5), (-1, 2, 3, 4), (1, 2, 3, 4, 9), (2, 2, 3, 4)]
    for asked_first in True, False:
        for deck in decks:
            rules = gops.Rules(ties="carry", prize_deck=deck)
            position = gops.Position([1, 2, 4], [1, 3, 4], deck[:3], showing=3)
            if not asked_first:
                assert not gops.Tablebase(rules, tmp_path).stored
                gops.solve(rules, tmp_path)
            plain = plain_solver.payoff_matrix(("points", "carry", "random"), (1, 2, 4), (1, 3, 4), deck[:3], 3)
            assert gops.Tablebase(rules, tmp_path).strategy(position).matrix == pytest.approx(plain)
    assert {table.rules.prizes for table in gops.list_tables(tmp_path) if table.rules} == set(decks)


def test_prizes_of_one_size_are_solved_once_unless_a_pot_tells_them_apart():
    def states(deck, ties):
        return gops.estimate(gops.Rules(ties=ties, prize_deck=deck)).states

    assert states([-2, -1, 1, 2, 3], "split") == states([1, 1, 2, 2, 3], "split") < states([1, 2, 3, 4, 5], "split")
    assert states([-2, -1, 1, 2, 3], "carry") > states([1, 1, 2, 2, 3], "carry")


@pytest.mark.parametrize("deck", DECKS)
def test_games_in_arrays_score_as_the_referee_does_and_probes_answer_as_single_questions(deck):
    rules = gops.Rules(ties="carry", prize_deck=deck)
    tablebase = gops.Tablebase(rules)
    games = gops.Games(rules, 12, seed=1)
    chance = np.random.default_rng(1)
    values = []
    while not games.over:
        values.append(tablebase.probe(*games.observe(0).arrays).values)
        games.step([1 + (chance.random((12, 4)) * games.observe(seat).mine).argmax(axis=1) for seat in (0, 1)])
    for number, (order, bids) in enumerate(zip(games.prizes.tolist(), games.bids.tolist(), strict=True)):
        game = gops.Game(rules, order)
        for found, pair in zip(values, zip(*bids, strict=True), strict=True):
            assert found[number] == pytest.approx(tablebase.value(game.view(0).position))
            game.play(pair)
        assert game.scores == tuple(games.scores[number])


@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("name", ["matching", "one_above", "rank_matching", "saving", "counting", "equilibrium"])
def test_a_player_plays_alike_in_arrays_and_one_view_at_a_time(deck, name):
    rules = gops.Rules(ties="carry", prize_deck=deck)

    def drawing(view):
        return dict.fromkeys(view.mine, 1)

    in_arrays = gops.match(name, "random", rules, games=60, seed=1)
    drawing.__name__ = "random"  # the draws go by the name
    one_by_one = gops.match(name, drawing, rules, games=60, seed=1)
    assert one_by_one.players[0].prizes_won == in_arrays.players[0].prizes_won


def test_heuristics_go_by_rank_in_size():
    rules = gops.Rules(order="listed", prize_deck=[10, -50, 0, 20])
    records = []
    result = gops.match("matching", "lowest", rules, games=1, seed=1, on_game=records.append)
    assert records[0].bids == ((2, 4, 1, 3), (1, 2, 3, 4))
    assert records[0].scores == (10, -30)
    assert result.players[1].prizes_won == {-50: 1, 0: 1, 10: 0, 20: 1}


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: gops.Rules(prize_deck=[1, 1001]), "from -1000 to 1000"),
        (lambda: gops.Rules(prize_deck=[1, 2.5]), "whole number"),
        (lambda: gops.Rules(prize_deck=range(17)), "16 at most"),
        (lambda: gops.Rules(5, prize_deck=[1, 2]), "2 prizes for 5 cards"),
        (lambda: gops.Game(gops.Rules(prize_deck=[-1, 2]), seats=3), "for two players"),
        (lambda: gops.Game(gops.Rules(prize_deck=[2, 2, 3]), [3, 3]), "more than once"),
        (lambda: gops.match("hunneyman", "random", gops.Rules(prize_deck=range(13))), "hunneyman"),
        (lambda: gops.parse_position(gops.Rules(prize_deck=[-1, 2]), prizes="1,2"), "no prize 1"),
        (lambda: gops.estimate(gops.Rules(None, "win", "carry", prize_deck=range(-997, 1000, 131))), "too many"),
    ],
)
def test_what_cannot_be_played_is_refused(attempt, cause):
    with pytest.raises(gops.InputError, match=cause):
        attempt()


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ("--prize-deck -2,-1,1-2", gops.Rules(prize_deck=[-2, -1, 1, 2])),
        ("--prize-deck=3,0..-1,3 --order listed", gops.Rules(order="listed", prize_deck=[3, 0, -1, 3])),
        ("--rules gops --cards 4", gops.Rules(4, "win", "carry")),
        ("--rules geier --ties split --prize-deck 5,-5", gops.Rules(2, "win", prize_deck=[-5, 5])),
    ],
)
def test_the_command_line_names_a_game(options, rules, run_gops):
    done = run_gops("match", "random", "matching", "--games", 3, "--json", *options.split())
    assert gops.Rules(**json.loads(done.stdout)["rules"]) == rules
