"""The shipped models against exact values that they were not fitted to here, and against the game's symmetry."""

import zipfile
from dataclasses import replace
from itertools import permutations
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from real_games import real_positions, swap_seats

import gops_solver as gops
from gops_solver.approximate.model import measured_errors, read_model, shipped_path, write_model
from gops_solver.game.arrays import Positions
from gops_solver.game.cards import parse_cards
from gops_solver.game.position import first_position, with_counted_lead
from gops_solver.matrix.games import solve_games
from gops_solver.tablebase.approximated import LARGEST_ENDING, MODELS, is_modelled

GEIER = gops.Rules.named("geier")
ORDINARY = [rules for rules in MODELS.values() if rules != GEIER]
SMALLER = [replace(rules, cards=cards) for rules in ORDINARY for cards in range(9, 13)]
EVEN_TOTAL = gops.Rules.named("gops", cards=11)  # its margins are even, and those of 13 cards odd

every_model = pytest.mark.parametrize("rules", MODELS.values(), ids=MODELS)

# Mine, theirs, the prizes, the prize showing, the lead, the pot and the value.
KNOWN = {
    # From a separate implementation of the solver.
    gops.Rules(): [
        ("1-6,8-13", "1-4,6-13", "1-7,9-13", 9, 0, 0, -1.641159),
        ("1-5,7-11,13", "1-6,8-12", "1-5,7-12", 5, 0, 0, 3.534882),
        ("1-4,7-9,11-13", "1-6,8,10,12,13", "1-4,6-9,11,12", 9, 0, 0, 6.356113),
        ("1-4,7-11", "2-6,8,10,12,13", "1,2,4,5,8-10,12,13", 4, 0, 0, -15.180377),
    ],
    # From the first release's table.
    gops.Rules(objective="win"): [
        ("1,3-6,9,11-13", "1-5,8,9,11,13", "1-3,5-8,12,13", 3, -14, 0, -0.228982),
        ("1-5,7-9,11,12", "1-7,9,12,13", "1-7,11-13", 4, -9, 0, -0.872926),
        ("1-3,5-11,13", "1-5,7-10,12,13", "1-5,7,9-13", 7, 2, 0, 0.080746),
        ("1-12", "1-11,13", "1-12", 4, 13, 0, 0.583591),
        ("1-4,6,7,11-13", "1-4,6,7,9,11,12", "1-5,7,11-13", 12, -13, 0, -0.048403),
        ("1-7,9,10,13", "1-7,9,11,13", "1-5,7,9-11,13", 9, -10, 0, -0.744852),
        ("2-5,7-13", "1-3,5,6,8-13", "1-3,6-13", 2, 1, 0, 0.187424),
        ("1-11,13", "1-10,12,13", "1-7,9-13", 6, 8, 0, 0.336779),
    ],
    # From the solved table.
    gops.Rules(objective="win", ties="carry"): [
        ("4-13", "2,4-8,10-13", "1-3,6-12", 3, -12, 0, -0.322293),
        ("1,3,4,6-9,11-13", "1,3-8,10-12", "1-4,7-10,12,13", 1, -16, 6, 0.137768),
        ("1-3,5-7,10-13", "1-3,5-10,12", "2,3,5-8,10-13", 2, -10, 4, 0.477834),
        ("1-6,9-13", "1-3,5-7,9-13", "1-4,7-13", 10, 11, 0, 0.362903),
    ],
}
FAR_OFF = 5  # typical errors
LARGEST_TYPICAL_ERROR = {"points": 0.05, "win": 0.025}


def modelled_strategy(position, rules):
    """From a cache of its own, which holds nothing exact."""
    with TemporaryDirectory() as cache:
        return gops.approximate_strategy(position, rules, cache)


def modelled_positions(rules, games):
    return [position for position in real_positions(rules, games) if len(position.prizes) > LARGEST_ENDING]


@pytest.mark.parametrize(("rules", "known"), [(rules, known) for rules in KNOWN for known in KNOWN[rules]], ids=str)
def test_known_values(rules, known):
    mine, theirs, prizes, showing, lead, pot, value = known
    position = gops.Position(*map(parse_cards, (mine, theirs, prizes)), showing, lead, pot)
    answer = modelled_strategy(position, rules)
    assert answer.value == pytest.approx(value, abs=FAR_OFF * answer.typical_error)


def test_every_deck_is_measured_and_a_worse_model_cannot_loosen_these_tests():
    for rules in [*MODELS.values(), *SMALLER]:
        errors = measured_errors(rules)
        assert list(errors) == list(range(9, max(errors) + 1)) and max(errors) >= min(rules.cards, 10)
        assert 0 < max(errors.values()) < LARGEST_TYPICAL_ERROR[rules.objective]


@pytest.mark.parametrize("rules", [*MODELS.values(), EVEN_TOTAL], ids=str)
def test_its_mix_is_safe_on_the_exact_matrix(rules, tmp_path):
    positions = [position for position in modelled_positions(rules, 1) if len(position.prizes) == 9]
    lopsided = gops.Position(rules.deck[-9:], range(1, 10), range(1, 10), showing=9)
    model = read_model(shipped_path(rules))
    far_off = FAR_OFF * measured_errors(rules)[9]
    for position in [*positions, lopsided]:
        exact = gops.Tablebase(rules, tmp_path).strategy(position)
        matrices = model.matrices(Positions.of(position, rules), rules)
        worst_case = (solve_games(matrices).row_mixes[0] @ exact.matrix).min()
        assert exact.value - worst_case < far_off
        assert abs(matrices[0] - exact.matrix).mean() < far_off


@pytest.mark.parametrize("rules", ORDINARY, ids=str)
@pytest.mark.parametrize(("prize", "my_bid", "their_bid"), [(13, 13, 1), (4, 7, 6), (9, 10, 10), (1, 3, 4)])
def test_the_second_round_agrees_with_the_exact_first(rules, prize, my_bid, their_bid, tmp_path):
    first = first_position(rules, prize)
    exact = gops.Tablebase(rules, tmp_path).strategy(first).matrix[my_bid - 1, their_bid - 1]
    after = first.after_bids(rules, my_bid, their_bid)
    answers = [modelled_strategy(after.turn_up(next_prize), rules) for next_prize in after.prizes]
    banked = after.lead - with_counted_lead(after, rules).lead
    estimated = banked + np.mean([answer.value for answer in answers])
    assert estimated == pytest.approx(exact, abs=FAR_OFF * answers[0].typical_error)


@every_model
def test_the_seats_are_alike(rules):
    for position in modelled_positions(rules, 3):
        mine, theirs = (modelled_strategy(seat, rules) for seat in (position, swap_seats(position)))
        assert mine.matrix == pytest.approx(-theirs.matrix.T, abs=1e-6)


def test_the_files_are_small_and_hold_plain_arrays():
    paths = [shipped_path(rules) for rules in MODELS.values()]
    assert sorted(paths) == sorted(paths[0].parent.glob("*.npz"))
    assert shipped_path(GEIER).stat().st_size < 3e6
    assert sum(path.stat().st_size for path in paths) < 6e6
    for path in paths:
        with zipfile.ZipFile(path) as archive:
            kinds = {np.load(archive.open(name), allow_pickle=False).dtype.kind for name in archive.namelist()}
        assert kinds == {"f", "i"}


def test_a_model_is_read_as_it_was_written_unless_its_version_differs(tmp_path, monkeypatch):
    model = read_model(shipped_path(gops.Rules()))
    for name in "same", "other":
        write_model(tmp_path / name, model)
    np.testing.assert_equal(read_model(tmp_path / "same").networks, model.networks)

    monkeypatch.setattr("gops_solver.approximate.model.FORMAT_VERSION", 2)
    with pytest.raises(gops.GopsError, match="another release"):
        read_model(tmp_path / "other")


def test_a_missing_or_damaged_model_says_to_install_again(tmp_path):
    whole = shipped_path(gops.Rules()).read_bytes()
    (tmp_path / "empty").touch()
    (tmp_path / "cut").write_bytes(whole[:5000])
    (tmp_path / "changed").write_bytes(whole[:5000] + bytes(100) + whole[5100:])
    for name in ("missing", "empty", "cut", "changed"):
        with pytest.raises(gops.GopsError, match="missing or damaged"):
            read_model(tmp_path / name)


@pytest.mark.parametrize(
    ("rules", "gone"),
    [(gops.Rules(objective="win"), [2, 5, 11]), (gops.Rules.named("gops"), [2, 5, 11]), (GEIER, [-5, -2, 9])],
    ids=str,
)
def test_a_position_is_modelled_exactly_if_some_game_comes_to_it(rules, gone):
    reached = set()
    for prizes in permutations(gone):
        for mine in permutations([3, 7, 9]):
            for theirs in permutations([3, 8, 9]):
                position = first_position(rules)
                for prize, my_bid, their_bid in zip(prizes, mine, theirs, strict=True):
                    position = position.turn_up(prize).after_bids(rules, my_bid, their_bid)
                reached.add((position.lead, position.pot))
    candidates = [(lead, pot) for lead in range(-19, 20) for pot in range(-9, 20)]
    real = {(lead, pot) for lead, pot in candidates if is_modelled(replace(position, lead=lead, pot=pot), rules)}
    assert real == reached
