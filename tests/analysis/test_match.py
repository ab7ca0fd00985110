import tracemalloc
from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from gops_solver import match
from gops_solver.analysis.exact_match import exact_match
from gops_solver.analysis.exploit.exploitability import exploit
from gops_solver.analysis.loading import load_player
from gops_solver.analysis.match.luck import luck_judge
from gops_solver.analysis.tournament.round_robin import tournament
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import payoff
from gops_solver.players.player import mix_of
from gops_solver.support.errors import Cancelled, InputError
from gops_solver.tablebase.probe import Tablebase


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


@pytest.mark.parametrize("first", ["random", "equilibrium"])
def test_the_result_does_not_depend_on_jobs(first):
    alone, shared = (match(first, "saving", Rules(4), games=1100, seed=5, jobs=jobs) for jobs in (1, 2))
    assert alone == shared


def test_memory_does_not_grow_with_the_games():
    def peak(games):
        tracemalloc.start()
        try:
            match("random", "random", Rules(2), games=games, seed=1, jobs=1, luck=False)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1000)  # fills the caches
    assert peak(4000) < peak(1000) + 12_000  # a mere pointer for each game would add 24,000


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
def test_the_luck_adjustment_is_unbiased_over_every_possible_game(rules, names):
    players = [load_player(name, rules) for name in names]
    bots, judge = [player.start() for player in players], luck_judge(players, rules, None)
    plain = adjusted = 0
    for order in permutations(rules.deck):
        for mine in permutations(rules.deck):
            for theirs in permutations(rules.deck):
                game, chance, edge = Game(rules, order), 1 / 6, 0
                for bids in zip(mine, theirs, strict=True):
                    mixes = [mix_of(bot, game.view(seat), "it") for seat, bot in enumerate(bots)]
                    chance *= mixes[0].get(bids[0], 0) * mixes[1].get(bids[1], 0)
                    edge += judge(game, mixes)
                    game.play(bids)
                plain += chance * payoff(rules, game.scores[0] - game.scores[1])
                adjusted += chance * edge
    assert abs(plain) > 0.01
    assert adjusted == pytest.approx(plain, abs=1e-6)


def test_the_luck_adjusted_margin_finds_the_known_mean_with_less_noise():
    matching, random = match("matching", "random", Rules(6), games=500, seed=1, luck=True).players
    assert matching.luck_adjusted.mean == pytest.approx((6**2 - 1) / 6, abs=3 * matching.luck_adjusted.stderr)
    assert matching.luck_adjusted.stderr < matching.margin.stderr / 2
    assert random.luck_adjusted.mean == -matching.luck_adjusted.mean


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
