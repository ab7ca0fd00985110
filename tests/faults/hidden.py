"""The faults of a solve with hidden bids. A sound solve always ends in the same bytes."""

import json
import shutil
import time

from faults.kinds import flip_a_byte, truncate
from faults.processes import die_before_a_rename, limit_file_size, obey_permissions

from gops_solver.hidden import solve
from gops_solver.tablebase.strategy_file import STRATEGY_FILE


def _checkpoint_at_every_check():
    solve.CHECKPOINT_SECONDS = 0


def kill_during_a_hidden_solve(trial):
    for _ in range(2):
        solving = trial.start_solve(_checkpoint_at_every_check)
        time.sleep(trial.rng.uniform(0, trial.game.seconds))
        solving.kill()
    trial.must_recover()


def kill_before_a_strategy_changes(trial):
    def checkpoint_and_die():
        _checkpoint_at_every_check()
        die_before_a_rename()

    trial.copy_table()
    trial.start("solve", "--tolerance", 1e-9, before=checkpoint_and_die).must_die()
    trial.must_recover()


def full_disk_under_a_strategy(trial):
    rough = trial.start("solve", "--tolerance", 0.1).end().answer
    room = trial.rng.randrange(1000, (trial.table / STRATEGY_FILE).stat().st_size)
    assert "same command" in trial.start_solve(lambda: limit_file_size(room)).end().error
    assert trial.start("solve", "--tolerance", 0.1).end().answer["opening"] == rough["opening"]
    trial.must_recover()


def damaged_strategy(trial):
    trial.copy_table()
    trial.rng.choice([flip_a_byte, truncate])(trial.table / STRATEGY_FILE, trial.rng)
    error = trial.start("verify").end().error
    if "Upgrade" not in error:  # the flip may raise the version
        assert "gops solve" in error
        trial.must_recover()


def strategy_of_a_later_format(trial):
    trial.copy_table()
    file = trial.table / STRATEGY_FILE
    header, arrays = file.read_bytes().split(b"\n", 1)
    later = json.dumps(json.loads(header) | {"version": trial.rng.randrange(2, 99)}).encode() + b"\n" + arrays
    file.write_bytes(later)
    assert "Upgrade" in trial.start("verify").end().error
    assert "Upgrade" in trial.start_solve().end().error
    assert file.read_bytes() == later


def read_only_strategy(trial):
    trial.copy_table()
    for path in [trial.cache, *trial.cache.rglob("*")]:
        path.chmod(0o555)
    assert trial.start_solve(obey_permissions).end().answer["opening"] == trial.game.opening
    assert "another --cache" in trial.start("solve", "--tolerance", 1e-9, before=obey_permissions).end().error
    for path in [trial.cache, *trial.cache.rglob("*")]:
        path.chmod(0o755)


def two_hidden_solves_at_once(trial):
    first = trial.start_solve(_checkpoint_at_every_check)
    time.sleep(trial.rng.uniform(0, trial.game.seconds / 2))
    for solving in (trial.start_solve(), first):
        assert solving.end().answer["opening"] == trial.game.opening
    trial.must_be_sound()


def strategy_removed_during_its_solve(trial):
    solving = trial.start_solve(_checkpoint_at_every_check)
    time.sleep(trial.rng.uniform(0, trial.game.seconds))
    shutil.rmtree(trial.table, ignore_errors=True)
    ending = solving.end()
    assert ending.answer["opening"] == trial.game.opening if ending.answer else "same command" in ending.error
    trial.must_recover()


HIDDEN_FAULTS = (
    kill_during_a_hidden_solve,
    kill_before_a_strategy_changes,
    full_disk_under_a_strategy,
    damaged_strategy,
    strategy_of_a_later_format,
    read_only_strategy,
    two_hidden_solves_at_once,
    strategy_removed_during_its_solve,
)
