"""Positions that no table holds: solved on demand, with their subgames kept."""

import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from real_games import as_columns, real_positions, swap_seats

import gops_solver as gops
from gops_solver import can_show
from gops_solver.cli.output import worded
from gops_solver.game.arrays import Positions
from gops_solver.support.progress import silent
from gops_solver.tablebase import sources, subgame
from gops_solver.tablebase.lookup import Lookup
from gops_solver.tablebase.subgame import solve_plan, solve_subgame

FIXTURES = Path(__file__).parents[1] / "fixtures" / "v2" / "cache"
VARIANTS = [gops.Rules(7), gops.Rules(7, "win"), gops.Rules(7, "win", "carry"), gops.Rules(7, "win", order="ascending")]


@pytest.fixture
def roots(monkeypatch):
    """The root of each subgame that is solved."""
    solved = []

    def logged(plan, *arguments):
        solved.append(plan.root)
        return solve_plan(plan, *arguments)

    monkeypatch.setattr(sources, "solve_plan", logged)
    return solved


def whole_table(rules):
    tablebase = gops.Tablebase(rules)
    tablebase.require()
    return tablebase


def files_in(cache):
    return sorted(path.name for path in cache.glob("*-*/*"))


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_the_rest_of_a_game_takes_one_solve_for_both_seats(rules, roots, tmp_path):
    table, game = whole_table(rules), list(real_positions(rules, 1))[1:]
    for position in [seen for played in game for seen in (played, swap_seats(played))]:
        answer = gops.Tablebase(rules, tmp_path).strategy(position)
        assert answer.matrix == pytest.approx(table.strategy(position).matrix, abs=1e-7)
    assert [root for root in roots if len(root.prizes) > 1] == game[:1]


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_a_subgame_answers_rightly_or_not_at_all(rules):
    """The prizes are the root's own, so that only the hands, the lead and the pot can tell a stranger."""
    rng, held, refused = random.Random(0), 0, 0
    root = gops.Position([1, 2, 3, 5], [3, 4, 6, 7], [2, 3, 5, 6], lead=1)
    solved = solve_subgame(root, rules, 1, silent)
    for _ in range(60):
        size = rng.choice([2, 3])
        prizes = root.prizes[-size:]
        hands = rng.sample(rules.deck, size), rng.sample(rules.deck, size)
        pot = rng.choice([0, 0, 2, 3]) * (rules.ties == "carry")
        position = gops.Position(*hands, prizes, rng.choice(can_show(rules, prizes)), rng.randrange(-4, 5), pot)
        if solved.read(found := Lookup(Positions.of(position, rules), rules)):
            held += 1
            exact = gops.exact_strategy(position, rules).matrix
            assert found.matrices.ravel() == pytest.approx([float(cell) for row in exact for cell in row], abs=1e-7)
        else:
            refused += 1
    assert held and refused


def test_the_kept_subgames_stay_within_their_memory(roots, tmp_path, monkeypatch):
    rules = gops.Rules(7, "win")
    table, positions = whole_table(rules), [one for one in real_positions(rules, 4) if len(one.prizes) < 7]
    room = solve_subgame(positions[0], rules, 1, silent).size // 2
    monkeypatch.setattr(subgame, "_MOST_KEPT_BYTES", room)
    tablebase = gops.Tablebase(rules, tmp_path)
    for position in positions:
        assert tablebase.value(position) == pytest.approx(table.value(position), abs=1e-7)
        assert 0 < sum(held.size for held in subgame._kept) <= room
    assert positions[1] not in roots and any(1 < len(root.prizes) < 6 for root in roots)
    tablebase.close()
    assert not [cache for cache, _ in subgame._kept.values() if cache == tmp_path]


def test_a_few_games_are_each_solved_once_in_any_order(roots, tmp_path):
    rules = gops.Rules(13, "win")
    positions = [one for one in real_positions(rules, 2) if len(one.prizes) < 8]
    random.Random(0).shuffle(positions)
    assert not np.isnan(gops.Tablebase(rules, tmp_path).probe(*as_columns(positions)).values).any()
    assert [len(root.prizes) for root in roots] == [7, 7]


@pytest.mark.parametrize("rules", [*VARIANTS, gops.Rules(7, ties="carry"), gops.Rules(13, "win", "carry")], ids=str)
def test_many_positions_with_any_lead_and_pot_are_solved_together(rules, roots, tmp_path):
    rng, positions = random.Random(0), []
    for size in rng.choices([1, 2, 3, 4], k=60):
        mine, theirs, prizes = (sorted(rng.sample(rules.deck, size)) for _ in range(3))
        showing, pot = rng.choice(can_show(rules, tuple(prizes))), rng.randrange(9) * (rules.ties == "carry")
        positions.append(gops.Position(mine, theirs, prizes, showing, rng.randrange(-12, 13), pot))
    probes = gops.Tablebase(rules, tmp_path).probe(*as_columns(positions))
    exact = [float(gops.exact_strategy(one, rules).value) for one in positions]
    assert probes.values == pytest.approx(exact, abs=probes.error_bound) and probes.error_bound < 1e-7
    assert len(roots) == 1 and not list(tmp_path.iterdir())


def test_a_large_batch_under_a_trimmed_table_is_solved_in_memory(roots, tmp_path):
    rules = gops.Rules(7, "win")
    gops.solve(rules, tmp_path, keep=6)
    before, columns = files_in(tmp_path), as_columns(list(real_positions(rules, 50)))
    probes = gops.Tablebase(rules, tmp_path).probe(*columns)
    assert probes.values == pytest.approx(whole_table(rules).probe(*columns).values, abs=1e-7)
    assert len(roots) == 1 and files_in(tmp_path) == before


def test_a_review_from_a_later_round_solves_once(roots, tmp_path):
    bids = (1, 2, 3, 4, 5, 6), (2, 1, 4, 3, 6, 5)
    record = gops.Record(gops.Rules(6), ("me", "you"), (3, 1, 6, 2, 5, 4), bids)
    reviewed = gops.review(record, tmp_path, from_round=3)
    assert len(reviewed.rounds) == 4
    assert [len(root.prizes) for root in roots if len(root.prizes) > 1] == [4]


def test_games_in_step_solve_each_ending_once_and_write_no_memo(roots, tmp_path):
    rules = gops.Rules(13, "win")
    tablebase = gops.Tablebase(rules, tmp_path)
    positions = list(real_positions(rules, 3))
    for size in range(7, 0, -1):
        one_round = [position for position in positions if len(position.prizes) == size] * 2
        found = tablebase.equilibria(Positions(*as_columns(one_round)))
        if size < 5:
            exact = [float(gops.exact_strategy(position, rules).value) for position in one_round]
            assert found.values == pytest.approx(exact, abs=found.error_bound)
    assert {len(root.prizes) for root in roots} == {7} and len(roots) <= 3 and not list(tmp_path.iterdir())


def test_a_small_deck_plays_from_a_trimmed_table_as_from_the_whole(tmp_path):
    rules = gops.Rules(6, "win")
    gops.solve(rules, tmp_path, keep=5)
    before = files_in(tmp_path)
    small, whole = (gops.match("equilibrium", "adaptive", rules, cache, games=20, seed=1) for cache in (tmp_path, None))
    assert small == whole and files_in(tmp_path) == before


def test_a_table_too_small_to_play_from_says_so_and_still_opens(tmp_path):
    rules = gops.Rules(7, "win")
    gops.solve(rules, tmp_path, keep=7)
    tablebase = gops.Tablebase(rules, tmp_path)
    with pytest.raises(gops.NotSolved, match="keeps only positions with 7 or more") as refusal:
        tablebase.require(max_seconds=0)
    assert "To make it whole, run `gops solve --cards 7 --objective win --keep 1`" in worded(refusal.value)
    with pytest.raises(gops.NotSolved, match="keeps only positions with 7 or more"):
        tablebase.probe(*as_columns(list(real_positions(rules, 1))), max_seconds=0)
    assert not tablebase.stored and tablebase.opening(max_seconds=0).source == "table"


def test_a_larger_decks_trimmed_table_does_not_pass_for_a_whole_one(tmp_path):
    gops.solve(gops.Rules(6), tmp_path, keep=4)
    assert not gops.Tablebase(gops.Rules(5), tmp_path).stored


def test_a_reader_goes_on_when_its_table_is_trimmed(tmp_path):
    gops.solve(rules := gops.Rules(6), tmp_path)
    tablebase, position = gops.Tablebase(rules, tmp_path), list(real_positions(rules, 1))[3]
    before = tablebase.strategy(position)
    gops.solve(rules, tmp_path, keep=5)
    after = tablebase.strategy(position)
    assert (before.source, after.source) == ("table", "solved") and after.value == pytest.approx(before.value)


def test_a_copied_table_of_format_2_opens(tmp_path):
    rules = gops.Rules(5, "win", "carry")
    shutil.copytree(FIXTURES / "win-5-carry", tmp_path / "win-5-carry")
    assert gops.verify(rules, tmp_path, samples=5, seed=0).ok
    for position in real_positions(rules, 3):
        answer = gops.Tablebase(rules, tmp_path).strategy(position)
        assert (answer.source == "table") == (len(position.prizes) not in (2, 3))  # the last round reads no values
        assert answer.value == pytest.approx(whole_table(rules).value(position), abs=1e-7)
