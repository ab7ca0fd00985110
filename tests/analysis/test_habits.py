from dataclasses import replace

import pytest

import gops_solver as gops

RULES = gops.Rules(3, order="ascending")
CARELESS = gops.Record(RULES, ("me", "them"), (1, 2, 3), ((3, 2, 1), (1, 2, 3)))
SOUND = gops.Record(RULES, ("me", "them"), (1, 2, 3), ((1, 2, 3), (1, 2, 3)))


def test_habits_add_up_to_the_mistakes(tmp_path):
    careless, sound = gops.review(CARELESS, tmp_path), gops.review(SOUND, tmp_path)
    found = gops.habits(iter([careless] * 3 + [sound] * 3))
    assert found.trend == gops.Trend(pytest.approx(careless.my_mistakes), 0, "shrinking")
    assert sum(habit.cost_a_game for habit in found.costliest) == pytest.approx(careless.my_mistakes / 2)
    assert not found.approximate


def test_a_habit_goes_by_the_size_of_the_stake_and_takes_two_bids(tmp_path):
    carried = gops.Record(gops.Rules(3, ties="carry"), ("me", "them"), (3, 1, 2), ((3, 1, 2), (3, 2, 1)))
    rules = gops.Rules(order="listed", prize_deck=[-9, 1, 2])
    vulture = gops.Record(rules, ("me", "them"), (-9, 1, 2), ((1, 2, 3), (3, 1, 2)))
    for game, prizes, size in (carried, (3,), 4), (vulture, (-9,), 9):
        review = gops.review(game, tmp_path)
        worst = gops.habits([review, review]).costliest[0]
        assert (worst.prizes, worst.stakes, worst.direction, worst.bids) == (prizes, (size, size), "too low", 2)
    assert gops.habits([review]).costliest == ()


def test_a_trend_takes_two_games(tmp_path):
    assert gops.habits([]) == gops.Habits(None, (), approximate=False)
    assert gops.habits([gops.review(CARELESS, tmp_path)]).trend is None


def test_reviews_that_do_not_compare_are_refused(tmp_path):
    broken_off = replace(CARELESS, prizes=(1,), bids=((3,), (1,)))
    unlike = [
        (CARELESS, "not in a Record"),
        (gops.review(CARELESS, tmp_path, objective="win"), "same rules"),
        (gops.review(CARELESS, tmp_path, from_round=2), "Review 2 lacks some rounds"),
        (gops.review(broken_off, tmp_path), "Review 2 lacks some rounds"),
    ]
    for other, cause in unlike:
        with pytest.raises(gops.InputError, match=cause):
            gops.habits([gops.review(SOUND, tmp_path), other])
