"""What every writer does with a path that is not a plain new file. Records stand for them all."""

import os

import pytest

from gops_solver.errors import InputError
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
