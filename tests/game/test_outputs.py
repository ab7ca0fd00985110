"""What every writer does with a path that is not a plain new file. Records stand for them all."""

import os

import pytest

from gops_solver.errors import InputError
from gops_solver.files import check_not_input
from gops_solver.game.record import Record, read_records, write_records
from gops_solver.game.rules import Rules

GAMES = [Record(Rules(1), ("a", "b"), (1,), ((1,), (1,)))]


@pytest.mark.parametrize(("name", "cause"), [("absent/games.jsonl", "no folder"), ("", "is a folder")])
def test_a_path_that_cannot_be_written_is_the_callers_mistake(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_records(tmp_path / name, GAMES)


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_a_pipe_is_not_replaced_by_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(InputError, match="a pipe or a device"):
        write_records(pipe, GAMES)
    assert pipe.is_fifo()


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_stays_and_its_file_is_written(tmp_path):
    (link := tmp_path / "latest.jsonl").symlink_to("games.jsonl")
    write_records(link, GAMES)
    assert link.is_symlink() and read_records(tmp_path / "games.jsonl") == GAMES


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
@pytest.mark.parametrize("spelling", ["table.csv", "folder/../table.csv", "soft.csv", "hard.csv", "here/table.csv"])
def test_an_output_is_not_an_input_under_any_name(tmp_path, spelling):
    (table := tmp_path / "table.csv").write_text("prize,1\n1,1\n")
    (tmp_path / "folder").mkdir()
    (tmp_path / "soft.csv").symlink_to(table)
    (tmp_path / "hard.csv").hardlink_to(table)
    (tmp_path / "here").symlink_to(tmp_path)
    with pytest.raises(InputError, match=r"would overwrite .*table\.csv"):
        check_not_input(tmp_path / spelling, ["random", table])
    (copy := tmp_path / "copy.csv").write_text(table.read_text())
    check_not_input(copy, ["random", "x" * 5000, tmp_path / spelling])
