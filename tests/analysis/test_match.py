import random
import tracemalloc
from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from gops_solver import Cancelled, InputError, Rules, Tablebase, exact_match, exploit, match, tournament
from gops_solver.frontend import Bot


@pytest.mark.parametrize("third", [None, "saving"])
@pytest.mark.parametrize("ties", ["split", "discard", "carry"])
def test_the_figures_are_those_of_the_recorded_games(ties, third):
    records = []
    result = match("random", "random", Rules(4, ties=ties), third=third, games=200, seed=1, on_game=records.append)
    assert records[0].players[:2] == ("random", "random (2)")
    scores, bids = np.array([game.scores for game in records]), np.array([game.bids for game in records])
    for seat, side in enumerate(result.players):
        margins = (scores[:, seat] - np.delete(scores, seat, 1).max(1)).round(9)
        assert (side.wins, side.losses, side.draws) == ((margins > 0).sum(), (margins < 0).sum(), (margins == 0).sum())
        assert (side.score.mean, side.margin.mean) == pytest.approx((scores[:, seat].mean(), margins.mean()))
        assert side.margin.stderr == pytest.approx(margins.std(ddof=1) / 200**0.5)
        mine, rival = bids[:, seat], np.delete(bids, seat, 1).max(1)
        assert Counter(side.rounds_won) == Counter(mine[mine > rival])
        assert Counter(side.rounds_lost) == Counter(mine[mine < rival])
        assert Counter(side.rounds_tied) == Counter(mine[mine == rival])
        if ties != "split":
            assert sum(prize * times for prize, times in side.prizes_won.items()) == scores[:, seat].sum()


def test_a_fresh_seed_is_reported_and_repeats_the_match():
    first = match("random", "lowest", games=30)
    assert match("random", "lowest", games=30, seed=first.seed) == first


@pytest.mark.parametrize(("first", "games"), [("random", 300_000), ("equilibrium", 20_000)])
def test_the_result_does_not_depend_on_jobs(first, games, recwarn):
    alone, shared = (match(first, "saving", Rules(4), games=games, seed=5, jobs=jobs) for jobs in (1, 2))
    assert alone == shared and not recwarn


@pytest.mark.parametrize("third", [None, "saving"])
@pytest.mark.parametrize(
    "rules", [Rules(5), Rules(5, "win", "carry"), Rules(4, ties="discard", hidden_bids=True)], ids=str
)
def test_the_result_does_not_depend_on_how_many_games_are_played_in_step(monkeypatch, rules, third):
    def played(games_at_once):
        monkeypatch.setattr(Bot, "games_at_once", games_at_once)
        records = []
        options = {"games": 150, "seed": 2, "luck": not (third or rules.hidden_bids), "on_game": records.append}
        return match("random", "rank-matching", rules, third=third, **options), records

    if not (third and rules.hidden_bids):
        assert played(4096) == played(7) == played(1)


def test_swapping_the_seats_mirrors_a_match():
    def drawing(view):
        return random.choice(view.mine)

    for opponent in ("saving", "equilibrium", drawing):
        one, other = (match(*seats, Rules(5), games=100, seed=1) for seats in permutations(["random", opponent]))
        for side, mirrored in zip(one.players, other.players[::-1], strict=True):
            assert replace(side, luck_adjusted=None) == replace(mirrored, luck_adjusted=None)


def test_memory_does_not_grow_with_the_games():
    def peak(games):
        tracemalloc.start()
        try:
            match("random", "random", Rules(2), games=games, seed=1, jobs=1, luck=False)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(20_000)  # fills the caches
    assert peak(200_000) < peak(20_000) + 50_000  # a mere byte for each game would add 180,000


def test_progress_ends_at_the_whole_and_can_stop_the_match():
    reports = []
    match("random", "lowest", Rules(3), games=120, progress=lambda done, total: reports.append(done / total))
    assert reports == sorted(reports)
    assert reports[-1] == 1

    def stop(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        match("random", "lowest", games=10**8, progress=stop)


@pytest.mark.parametrize(
    "options",
    [
        {"games": 0},
        {"games": 10**9},
        {"games": 2.5},
        {"seed": "x"},
        {"jobs": 0},
        {"rules": 5},
        {"third": "random", "luck": True},
    ],
)
def test_impossible_options_are_refused(options):
    with pytest.raises(InputError):
        match("random", "lowest", **options)


def test_only_a_player_that_uses_a_table_has_one_solved(tmp_path):
    def adjusted(first, **options):
        return match(first, "random", Rules(3), games=5, cache=tmp_path, **options).players[0].luck_adjusted

    assert adjusted("counting") is None
    assert not Tablebase(Rules(3), tmp_path).stored
    assert adjusted("equilibrium") is not None
    assert adjusted("counting") is not None
    assert adjusted("equilibrium", luck=False) is None


@pytest.mark.parametrize("rules", [Rules(3), Rules(3, "win"), Rules(3, ties="carry")], ids=str)
@pytest.mark.parametrize("names", [("saving", "random"), ("random", "equilibrium"), ("lowest", "counting")], ids=str)
def test_the_luck_adjustment_has_the_true_mean(rules, names):
    expected = exact_match(*names, rules)
    true = expected.win - expected.loss if rules.objective == "win" else expected.mean_margin
    adjusted = match(*names, rules, games=50_000, seed=1, luck=True, jobs=1).players[0].luck_adjusted
    assert abs(true) > 0.01 and adjusted.stderr < abs(true) / 20
    assert adjusted.mean == pytest.approx(true, abs=4 * adjusted.stderr + 1e-6)


def test_the_luck_adjusted_margin_finds_the_known_mean_with_less_noise():
    matching, other = match("matching", "random", Rules(6), games=500, seed=1, luck=True).players
    assert matching.luck_adjusted.mean == pytest.approx((6**2 - 1) / 6, abs=3 * matching.luck_adjusted.stderr)
    assert matching.luck_adjusted.stderr < matching.margin.stderr / 2
    assert other.luck_adjusted.mean == -matching.luck_adjusted.mean


@pytest.mark.parametrize(
    "run",
    [
        lambda **options: match("equilibrium", "random", **options),
        lambda **options: match("lowest", "random", luck=True, **options),
        lambda **options: match("best-response:equilibrium", "random", **options),
        lambda **options: tournament(["adaptive", "random"], **options),
        lambda **options: exact_match("equilibrium", "random", **options),
        lambda **options: exploit("equilibrium", **options),
        lambda **options: exploit("random", **options),
    ],
)
def test_progress_can_stop_the_solve_of_a_missing_table(tmp_path, run):
    def stop(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        run(rules=Rules(4), cache=tmp_path, progress=stop)
    assert not Tablebase(Rules(4), tmp_path).stored
