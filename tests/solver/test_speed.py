import pytest

import gops_solver as gops
from gops_solver.solver import speed


@pytest.fixture
def speed_file(tmp_path, monkeypatch):
    monkeypatch.delenv("GOPS_SPEED")
    monkeypatch.setattr(speed, "file_with_compiled_code", lambda module, suffix: tmp_path / "speed.txt")
    yield tmp_path / "speed.txt"
    speed._measured_speed.cache_clear()


def estimate_in_a_new_process():
    speed._measured_speed.cache_clear()
    return gops.estimate(gops.Rules(11), jobs=1).seconds


def test_the_speed_is_measured_once_and_scales_the_estimate(speed_file):
    first = estimate_in_a_new_process()
    assert estimate_in_a_new_process() == first
    speed_file.write_text(str(2 * float(speed_file.read_text())))
    assert estimate_in_a_new_process() == pytest.approx(first / 2)


@pytest.mark.parametrize("damage", [b"", b"0", b"nan", b"\xff"])
def test_a_damaged_measurement_is_made_again(damage, speed_file):
    speed_file.write_bytes(damage)
    assert estimate_in_a_new_process() > 0
    assert float(speed_file.read_text()) > 0


def test_where_no_measurement_can_be_kept_none_is_made(speed_file, monkeypatch):
    monkeypatch.setattr(speed, "file_with_compiled_code", lambda module, suffix: None)
    assert estimate_in_a_new_process() == estimate_in_a_new_process()


def test_a_given_speed_decides_what_is_refused(tmp_path, monkeypatch):
    position = gops.Position(range(1, 6), range(2, 7), range(3, 8), showing=3)
    monkeypatch.setenv("GOPS_SPEED", "1e-9")
    with pytest.raises(gops.NotSolved):
        gops.Tablebase(cache=tmp_path).strategy(position)
    monkeypatch.setenv("GOPS_SPEED", "1")
    assert gops.Tablebase(cache=tmp_path).strategy(position).source == "solved"


@pytest.mark.parametrize("given", ["fast", "0", "-1", "inf"])
def test_a_speed_must_be_a_positive_number(given, monkeypatch):
    monkeypatch.setenv("GOPS_SPEED", given)
    with pytest.raises(gops.InputError, match="GOPS_SPEED"):
        gops.estimate(gops.Rules(5))
