"""The faults. Each takes a `Trial`, breaks something at random, and checks what the user then gets."""

import itertools
import json
import os
import shutil
import signal
import time
from pathlib import Path

from faults.processes import die_before_a_rename, limit_file_size, limit_open_files, obey_permissions


def flip_a_byte(path, rng):
    data = bytearray(path.read_bytes())
    data[rng.randrange(min(len(data), rng.choice([400, len(data)])))] ^= rng.randrange(1, 256)
    path.write_bytes(data)


def truncate(path, rng):
    path.write_bytes(path.read_bytes()[: rng.choice([0, rng.randrange(path.stat().st_size)])])


def kill_during_a_solve(trial):
    solving = trial.start_solve()
    time.sleep(trial.rng.uniform(0, trial.game.seconds))
    solving.kill()
    trial.must_recover()


def full_disk(trial):
    largest = max(path.stat().st_size for path in trial.game.table.glob("*.shard"))
    room = trial.rng.randrange(1000, largest)
    assert "same command" in trial.start_solve(lambda: limit_file_size(room)).end().error
    trial.must_recover()


def _damaged_shard(trial, harm):
    trial.copy_table()
    harm(trial.rng.choice(sorted(trial.table.glob("*.shard"))), trial.rng)
    assert "gops solve" in trial.start("verify", "--samples", 1).end().error
    trial.right_or_error(trial.start_probes())
    trial.must_recover()


def flipped_byte(trial):
    _damaged_shard(trial, flip_a_byte)


def truncated_shard(trial):
    _damaged_shard(trial, truncate)


def missing_shard(trial):
    _damaged_shard(trial, lambda path, rng: path.unlink())


def damaged_between_reads(trial):
    trial.copy_table()
    harm, shard = trial.rng.choice([flip_a_byte, truncate]), trial.rng.choice(sorted(trial.table.glob("*.shard")))
    trial.right_or_error(trial.start_probes(after_first_pass=lambda: harm(shard, trial.rng)))


def damaged_manifest(trial):
    trial.copy_table()
    trial.rng.choice([flip_a_byte, truncate])(trial.table / "manifest.json", trial.rng)
    if "Upgrade" not in trial.right_or_error(trial.start_probes()):  # the flip may raise the version
        trial.must_recover()


def damaged_memo(trial):
    assert not trial.right_or_error(trial.start_probes(3))
    harm = trial.rng.choice([flip_a_byte, truncate])
    for _ in range(50 if harm is flip_a_byte else 1):
        harm(trial.cache / "memo" / "cache.db", trial.rng)
    assert not trial.right_or_error(trial.start_probes(3))


def later_format(trial):
    trial.copy_table()
    manifest = trial.table / "manifest.json"
    manifest.write_text(later := json.dumps(json.loads(manifest.read_text()) | {"version": trial.rng.randrange(3, 99)}))
    assert "Upgrade" in trial.start_probes().end().error
    assert "Upgrade" in trial.start_solve().end().error
    assert manifest.read_text() == later


def read_only_cache(trial):
    if stored := trial.rng.random() < 0.5:
        trial.copy_table()
    for path in [trial.cache, *trial.cache.rglob("*")]:
        path.chmod(0o555)
    assert not trial.right_or_error(trial.start_probes(None if stored else 3, obey_permissions))
    ending = trial.start_solve(obey_permissions).end()
    assert ending.answer["opening"] == trial.game.opening if stored else "another --cache" in ending.error
    for path in [trial.cache, *trial.cache.rglob("*")]:
        path.chmod(0o755)


def two_solves_at_once(trial):
    first = trial.start_solve()
    time.sleep(trial.rng.uniform(0, trial.game.seconds))
    for solving in (trial.start_solve(), first):
        assert solving.end().answer["opening"] == trial.game.opening
    trial.must_be_sound()


def removed_while_read(trial):
    trial.copy_table()
    reading = trial.start_probes(20, pause=0.005)
    time.sleep(trial.rng.uniform(0, 0.1))
    if trial.rng.random() < 0.5:
        shutil.rmtree(trial.table)
    else:
        assert not trial.start_command("cache", "--remove", trial.table.name).end().error
    trial.right_or_error(reading)


def _other_keep(trial):
    return trial.rng.choice([keep for keep in (1, *trial.game.rules.deck[2:]) if keep != trial.game.keep])


def kill_while_trimming_or_filling(trial):
    trial.copy_table()
    for keep in (_other_keep(trial), trial.game.keep):
        solving = trial.start_solve(keep=keep)
        time.sleep(trial.rng.uniform(0, trial.game.seconds))
        solving.kill()
        assert not trial.right_or_error(trial.start_probes(5))
    trial.must_recover()


def kill_before_a_table_changes(trial):
    trial.copy_table()
    trial.start_solve(die_before_a_rename, keep=_other_keep(trial)).must_die()
    trial.must_recover()


def kill_between_writing_and_freeing(trial):
    files_to_free = trial.rng.randrange(4)

    def die_at_a_freeing():
        unlink, count = Path.unlink, itertools.count()

        def unlink_or_die(path, **options):
            if path.suffix == ".shard" and next(count) == files_to_free:
                os.kill(os.getpid(), signal.SIGKILL)
            unlink(path, **options)

        Path.unlink = unlink_or_die

    trial.start_solve(die_at_a_freeing, keep=trial.game.rules.cards).must_die()
    trial.must_recover()


def trimmed_while_read(trial):
    trial.copy_table()
    reading = trial.start_probes(10, pause=0.01)
    time.sleep(trial.rng.uniform(0, 0.05))
    assert not trial.start_solve(keep=trial.game.rules.cards - 1).end().error
    assert not trial.right_or_error(reading)


def few_open_files(trial):
    def limit():
        limit_open_files(trial.rng.randrange(8, 24))

    ending = trial.start("solve", "--keep", trial.game.keep, "--jobs", 16, before=limit).end()
    assert not ending.error or "ulimit -n" in ending.error, ending.error
    trial.must_recover()


FAULTS = (
    kill_during_a_solve,
    full_disk,
    flipped_byte,
    truncated_shard,
    missing_shard,
    damaged_between_reads,
    damaged_manifest,
    damaged_memo,
    later_format,
    read_only_cache,
    two_solves_at_once,
    removed_while_read,
    kill_while_trimming_or_filling,
    kill_before_a_table_changes,
    kill_between_writing_and_freeing,
    trimmed_while_read,
    few_open_files,
)
