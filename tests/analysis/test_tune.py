import json
import random
from itertools import count, permutations

import numpy as np
import pytest

from gops_solver import Cancelled, InputError, Rules, batched, exact_match, exploit, export, tune
from gops_solver.analysis.tune import exact
from gops_solver.analysis.tune.ascent import climb_against, climbed
from gops_solver.analysis.tune.critic import Critic
from gops_solver.analysis.tune.critic_kernels import REACH, Cards, Outcomes, margins_after_bids
from gops_solver.analysis.tune.exact import WholeGame
from gops_solver.analysis.tune.practice import PracticeWithPlayer
from gops_solver.frontend import lead_counts, load_built_in
from gops_solver.game.arrays import Positions
from gops_solver.walk.groups import slots_of

VARIANTS = [
    Rules(4),
    Rules(4, "win", "discard"),
    Rules(4, ties="carry", order="ascending"),
    Rules(4, "win", "carry"),
]
OTHER_PRIZES = [Rules(prize_deck=(3, 0, 3, -3)), Rules(prize_deck=(-20, -10, 10, 30), ties="carry")]


def player_of(weights):
    return batched(lambda batch: batch.mine * weights[batch.showing - 1])


def some_weights(rules):
    return np.random.default_rng(1).uniform(0.1, 1, (rules.cards, rules.cards))


def payoff_against(opponent, table, rules):
    played = exact_match(table, opponent, rules)
    return played.win - played.loss if lead_counts(rules) else played.mean_margin


def slopes(payoff, weights):
    """By finite differences in the logarithms."""
    found = np.zeros_like(weights)
    before = payoff(player_of(weights))
    for cell in np.ndindex(weights.shape):
        moved = weights.copy()
        moved[cell] *= np.exp(1e-6)
        found[cell] = (payoff(player_of(moved)) - before) / 1e-6
    return found


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_the_exact_gradient_is_the_slope_of_the_exploitability(rules):
    weights = some_weights(rules)
    expected = slopes(lambda table: -exploit(table, rules, decisions=0).exploitability, weights)
    assert abs(expected).max() > 0.01
    assert WholeGame.if_small(rules).gradient(weights) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("rules", [Rules(3), Rules(3, "win", "carry")], ids=str)
def test_the_sampled_gradient_is_right_even_with_a_critic_that_knows_nothing(rules):
    weights = some_weights(rules)
    expected = slopes(lambda table: payoff_against("counting", table, rules), weights)
    practice = PracticeWithPlayer(load_built_in("counting", rules).start(), rules, 5000, seed=1)
    assert practice.gradient(weights, 1) == pytest.approx(expected, abs=0.08 * abs(expected).max())


def test_the_critics_matrix_is_the_plain_sum_of_its_terms():
    chance = np.random.default_rng(1)
    terms = chance.normal(size=(2, 5, 2 * REACH + 1, 8, 8, 8))
    mine, theirs, prizes = [0, 1, 3, 4, 6, 7], [0, 2, 3, 5, 6, 7], [1, 2, 4, 5, 7]
    outcomes = Outcomes(chance.normal(size=(1, 3)), chance.normal(size=(1, 3, 2)), slots_of(8, 8).outcomes)
    [found] = margins_after_bids(terms, Cards(*(np.array([row], np.uint8) for row in (mine, theirs, prizes))), outcomes)
    for bid, reply in np.ndindex(6, 6):
        my_rest, their_rest = np.delete(mine, bid), np.delete(theirs, reply)
        pairs = [(i, j) for i, j in np.ndindex(5, 5) if abs(i - j) <= REACH]
        sums = sum(terms[:, i, REACH + j - i, prizes[i], my_rest[i], their_rest[j]] for i, j in pairs)
        outcome = 1 + np.sign(mine[bid] - theirs[reply])
        assert found[bid, reply] == pytest.approx(outcomes.leads[0, outcome] + outcomes.factors[0, outcome] @ sums)


@pytest.mark.parametrize("objective", ["points", "win"])
def test_the_critic_knows_the_last_two_rounds(objective):
    # I hold 1 and 4, they hold 1 and 3, I trail by 1, and the 2 shows with 3 in the pot and the 5 to come.
    position = Positions(*(np.array([number]) for number in (0b1001, 0b101, 0b10010, 2, -1, 3)))
    [found] = Critic(Rules(5, objective, "carry")).matrices(position)
    by_hand = np.array([[0 + 10, -5 + 5], [5 - 5, 5 + 0]]) - 1
    assert found == pytest.approx(by_hand if objective == "points" else np.sign(by_hand))


@pytest.mark.parametrize("rules", OTHER_PRIZES, ids=str)
@pytest.mark.parametrize("most_positions", [exact.MOST_POSITIONS, 0])
def test_it_climbs_for_any_prizes(monkeypatch, rules, most_positions):
    monkeypatch.setattr(exact, "MOST_POSITIONS", most_positions)
    with climb_against([], rules, seed=1) as climb:
        weights = climbed(np.full((4, 4), 0.25), climb._replace(steps=100), rules, 600, lambda done, total: None)
    rows = dict(zip(rules.prizes, weights, strict=True))
    assert np.allclose([rows[prize] for prize in rules.prizes], weights)
    found = exploit(lambda view: {card: rows[view.showing][card - 1] for card in view.mine}, rules, decisions=0)
    assert found.exploitability < 0.8 * exploit("random", rules, decisions=0).exploitability


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_it_beats_the_average_table_and_the_sampled_method_comes_close(tmp_path, monkeypatch, rules):
    export(average := tmp_path / "average.csv", "average", rules)
    done = tune(tmp_path / "exact.csv", rules, steps=150)
    [before], [after] = done.before, done.after
    assert before.value == exploit("random", rules, decisions=0).exploitability
    assert after.value == exploit(done.path, rules, decisions=0).exploitability
    assert after.exact and done.improved

    monkeypatch.setattr(exact, "MOST_POSITIONS", 0)
    [sampled] = tune(tmp_path / "sampled.csv", rules, steps=200, seed=1).after
    assert after.value < 0.95 * exploit(average, rules, decisions=0).exploitability
    assert sampled.value == pytest.approx(after.value, rel=0.1)


@pytest.mark.parametrize("rules", [Rules(4), Rules(4, "win", "carry", "descending")], ids=str)
def test_against_several_players_it_does_as_well_as_any_fixed_bids(tmp_path, rules):
    def mean_payoff(table):
        return np.mean([payoff_against(opponent, table, rules) for opponent in ("matching", "saving")])

    done = tune(tmp_path / "t.csv", rules, against=["matching", "saving"], steps=160, games=500, seed=1)
    best_fixed = max(mean_payoff(player_of(np.eye(4)[list(cards)])) for cards in permutations(range(4)))
    assert mean_payoff(done.path) > 0.95 * best_fixed > 0
    for grade in done.after:
        assert grade.value == pytest.approx(payoff_against(grade.opponent, done.path, rules), abs=0.3)


def test_it_plays_a_bot_with_a_memory_and_dice_under_hidden_bids(tmp_path):
    def bot(view):
        lost_last = view.history and view.history[-1].outcome < 0
        return view.mine[-1] if lost_last else random.choice(view.mine[:2])

    def tuned(name):
        return tune(tmp_path / name, Rules(4, hidden_bids=True), against=[bot], steps=15, games=200, seed=1)

    done = tuned("one.csv")
    assert done.after[0].interval[0] > done.before[0].interval[1]
    assert tuned("again.csv").weights == done.weights


def test_a_seed_gives_one_file(tmp_path, monkeypatch):
    monkeypatch.setattr(exact, "MOST_POSITIONS", 0)
    files = [tune(tmp_path / f"{at}.csv", Rules(4), steps=5, seed=seed).path for at, seed in enumerate([-1, -1, 1])]
    assert files[0].read_bytes() == files[1].read_bytes() != files[2].read_bytes()


def test_the_grade_is_of_the_file_as_it_plays(tmp_path):
    done = tune(tmp_path / "t.lisp", Rules(4), steps=30)
    assert done.after[0].value == exploit(done.path, Rules(4), decisions=0).exploitability
    assert np.array(done.weights[2]) * 130 == pytest.approx(np.round(np.array(done.weights[2]) * 130))
    assert "rounding" in done.notes[-1]


@pytest.mark.parametrize("against", [[], ["random"]])
@pytest.mark.parametrize("cards", [1, 2])
def test_the_smallest_decks(tmp_path, cards, against):
    done = tune(tmp_path / "t.json", Rules(cards, "win"), against=against, steps=20, games=100, seed=1)
    assert done.weights[cards][-1] > 0.9
    assert json.loads(done.path.read_text())["against"] == against


def test_a_stopped_tuning_leaves_the_older_file(tmp_path):
    (path := tmp_path / "t.csv").write_text("older")
    reports = count()

    def stop(done, total):
        if next(reports) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        tune(path, Rules(3), progress=stop)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["older"]


@pytest.mark.parametrize(
    ("name", "options", "complaint"),
    [
        ("t.png", {}, "Use one of: .csv"),
        ("absent/t.csv", {}, "no folder"),
        ("t.csv", {"steps": 0}, "Choose from 1"),
        ("t.csv", {"games": 99}, "at least 100"),
        ("t.csv", {"against": "random"}, "as a list"),
        ("t.csv", {"against": ["random"] * 101}, "at most 100"),
        ("t.csv", {"against": ["randm"]}, "Did you mean random"),
        ("t.csv", {"start": "matching"}, "not a table.*hunneyman, tuned"),
        ("t.csv", {"start": "hunneyman"}, "for 13 cards, not 3"),
        ("t.csv", {"start": "full.jsonl"}, "is a full table"),
        ("mine.csv", {"start": "mine.csv"}, "would overwrite"),
        ("mine.csv", {"against": ["best-response:mine.csv"]}, "would overwrite"),
        ("t.csv", {"rules": Rules(3, hidden_bids=True)}, "open bids only.*Name opponents"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(tmp_path, monkeypatch, name, options, complaint):
    monkeypatch.chdir(tmp_path)
    export("mine.csv", "opening", Rules(3))
    export("full.jsonl", "full", Rules(3))
    with pytest.raises(InputError, match=complaint):
        tune(name, **{"rules": Rules(3), "progress": lambda *_: pytest.fail("it began"), **options})


def test_steps_that_would_take_too_long_are_refused_with_an_estimate(tmp_path):
    with pytest.raises(InputError, match=r"1,000,000 steps would take about .*max_seconds="):
        tune(tmp_path / "table.csv", Rules(4), steps=1_000_000, max_seconds=1)
    assert not (tmp_path / "table.csv").exists()
