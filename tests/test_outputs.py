"""What every writer does with a path that is not a plain new file. Records stand for them all."""

import os
import stat
import subprocess
import sys
import time

import pytest

from gops_solver import InputError, Record, Rules, read_records, write_records
from gops_solver.frontend import check_not_input
from gops_solver.support.outputs import ABANDONED_SECONDS, replacing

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


@pytest.mark.skipif(os.name != "posix", reason="needs permission bits")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444, 0o750])
def test_a_replaced_file_keeps_its_permissions(tmp_path, mode):
    (path := tmp_path / "games.jsonl").touch()
    path.chmod(mode)
    with replacing(path) as scratch:
        scratch.write_text("new")
        assert scratch.stat().st_mode & 0o077 == 0
    assert (stat.S_IMODE(path.stat().st_mode), path.read_text()) == (mode, "new")


SLOW_WRITER = """
import pathlib, sys
from gops_solver.support.outputs import replacing
with replacing(pathlib.Path(sys.argv[1])) as scratch:
    scratch.write_text("half")
    print(scratch.name, flush=True)
    input()
"""


def test_an_unfinished_file_is_cleared_once_its_run_is_dead_and_not_before(tmp_path):
    command = [sys.executable, "-c", SLOW_WRITER, tmp_path / "slow.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as writer:
        scratch = tmp_path / writer.stdout.readline().strip()
        os.utime(scratch, (0, 0))
        write_records(tmp_path / "games.jsonl", GAMES)
        assert scratch.read_text() == "half"
        writer.kill()
        writer.wait()
    write_records(tmp_path / "games.jsonl", GAMES)
    assert [path.name for path in tmp_path.iterdir()] == ["games.jsonl"]


@pytest.mark.parametrize(
    ("name", "old", "stays"),
    [
        (".unfinished-novel.txt", True, True),
        (".unfinished-0123456789ab.csv.backup", True, True),
        (".unfinished-0123456789ab.csv", False, True),
        (".unfinished-0123456789ab.csv", True, False),
        (".unfinished-0123456789ab.00000000-999999999.csv", False, True),
        (".unfinished-0123456789ab.00000000-999999999.csv", True, False),
    ],
)
def test_a_users_file_stays_and_an_unknown_writers_stays_a_week(tmp_path, name, old, stays):
    (path := tmp_path / name).touch()
    changed = time.time() - ABANDONED_SECONDS * (2 if old else 0.5)
    os.utime(path, (changed, changed))
    write_records(tmp_path / "games.jsonl", GAMES)
    assert path.exists() == stays
