"""Nothing that one bot imports, seeds or keeps reaches another, and no process outlives its run."""

import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
from asking import named

from gops_solver import Cancelled, InputError, Rules, best_response, exact_match, exploit, match, tournament
from gops_solver.players.user import functions

RULES = Rules(5)
DICE = """
import random
import numpy as np

def seeder(view):
    random.seed(1)
    np.random.seed(1)
    return view.mine[0]

def quiet(view):
    return view.mine[0]

def roller(view):
    return random.choice(view.mine) if np.random.random() < 0.5 else np.random.choice(view.mine)
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, source):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(source)
    return f"{name}:bot"


def with_helper(folder, card):
    saved(f"{folder}/helper.py", f"CARD = {card}")
    return saved(f"{folder}/bot.py", "def bot(view):\n    import helper\n    return view.mine[helper.CARD]")


def bids_of(first, second, rules=RULES, **options):
    records = []
    match(first, second, rules, games=20, seed=1, luck=False, on_game=records.append, **options)
    return [record.bids for record in records]


def dice_bots(kind):
    saved("dice.py", DICE)
    exec(DICE, defined := {})
    return [defined[name] if kind == "function" else f"dice.py:{name}" for name in ("seeder", "quiet", "roller")]


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_file_imports_its_own_helper_and_is_named_by_its_folder(jobs):
    files = [with_helper("class/ann/src", 0), with_helper("class/bo/src", -1), "matching"]
    cup, same = (
        tournament(players, RULES, games=20, seed=1, jobs=jobs, luck=False)
        for players in (files, ["lowest", "highest", "matching"])
    )
    assert [played.mean_margin for played in cup.matches] == [played.mean_margin for played in same.matches]
    assert [side.name for side in cup.matches[0].players] == ["ann/src/bot.py:bot", "bo/src/bot.py:bot"]


def test_a_helper_in_the_callers_folder_hides_no_other(monkeypatch):
    here, there = with_helper(".", 0), with_helper("other", -1)
    monkeypatch.syspath_prepend(Path.cwd())
    assert bids_of(here, there) == bids_of("lowest", "highest")
    assert exact_match(here, there, Rules(3, order="ascending")).mean_margin == 2
    assert "helper" not in sys.modules


def test_a_helper_on_pythonpath_hides_no_other(monkeypatch):
    here, there = with_helper(".", 0), with_helper("other", -1)
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()), prepend=os.pathsep)
    assert bids_of(here, there) == bids_of("lowest", "highest")


def test_a_neighbour_hides_no_installed_package(monkeypatch):
    saved("other/colorsys.py", "raise SystemExit")
    bot = saved("other/bot.py", "import colorsys\ndef bot(view): return view.mine[0]")
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()), prepend=os.pathsep)
    assert bids_of(bot, "lowest") == bids_of("lowest", "lowest")


def test_a_file_can_import_what_its_caller_can(monkeypatch):
    saved("library/tools.py", "CARD = -1")
    monkeypatch.syspath_prepend(Path("library").resolve())
    bot = saved("bot.py", "from tools import CARD\ndef bot(view): return view.mine[CARD]")
    assert bids_of(bot, "lowest") == bids_of("highest", "lowest")


def test_one_file_in_two_seats_shares_nothing():
    bot = saved(
        "bot.py", "import math\nmath.calls = []\ndef bot(view):\n    math.calls += [1]\n    return len(math.calls)"
    )
    records = []
    match(bot, bot, Rules(3), games=1, on_game=records.append)
    assert (records[0].players, records[0].bids) == (("bot.py:bot", "bot.py:bot (2)"), ((1, 2, 3), (1, 2, 3)))


@pytest.mark.parametrize("kind", ["file", "function"])
def test_a_bot_that_seeds_changes_no_other_bots_draws(kind):
    seeder, quiet, roller = dice_bots(kind)
    games = bids_of(seeder, roller)
    saved("dice.py", DICE + "seeder = quiet")  # the same name, since the draws go by it
    assert games == bids_of(seeder if kind == "file" else named("seeder", quiet), roller)
    assert len(set(games)) > 10
    assert any(first != second for first, second in bids_of(roller, roller))


def test_a_file_and_its_function_draw_alike_and_leave_the_callers_dice():
    before = random.getstate(), np.random.get_state()[1].tolist()
    twin = named("dice.py:roller", dice_bots("function")[2])
    assert bids_of(dice_bots("file")[2], "random") == bids_of(twin, "random")
    bids_of(dice_bots("function")[0], "random")
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_seeded_matches_in_two_threads_are_those_played_alone():
    def roller(view):
        time.sleep(0.0001)  # lets the other thread run
        return dice_roller(view)

    def played(seed):
        return match(roller, "lowest", RULES, games=30, seed=seed, luck=False)

    dice_roller = dice_bots("function")[2]
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(played, [1, 2])) == [played(1), played(2)]


def test_bots_that_wait_for_each_other_play_on_with_a_warning(monkeypatch, caplog):
    monkeypatch.setattr(functions, "_PATIENCE_SECONDS", 0.05)
    meeting = threading.Barrier(2, timeout=60)

    def bot(view):
        meeting.wait()
        return view.mine[0]

    with ThreadPoolExecutor(2) as threads:
        results = list(threads.map(lambda _: match(bot, "lowest", RULES, games=2, luck=False), range(2)))
    assert [result.draws for result in results] == [2, 2]
    assert "shares its random numbers" in caplog.text


@pytest.mark.parametrize("third", [None, "random"])
def test_a_file_sees_the_views_that_a_function_sees(third):
    source = "log = open('views', 'w')\ndef bot(view):\n    print(repr(view), file=log)\n    return view.mine[0]"
    views, rules = [], Rules(4, ties="split" if third else "carry")
    bids_of(named("bot.py:bot", lambda view: views.append(repr(view)) or view.mine[0]), "random", rules, third=third)
    bids_of(saved("bot.py", source), "random", rules, third=third)
    assert Path("views").read_text().splitlines() == views


@pytest.mark.parametrize(
    ("line", "error", "words"),
    [
        ("return {9: 1}", InputError, "failed in round 1 .*illegal bid: 9 is not in its hand"),
        ("return object()", InputError, "failed in round 1 .*illegal bid: .* not a card number"),
        ("input()", InputError, "failed in round 1 .*EOFError"),
        ("import os; os._exit(7)", InputError, "failed in round 1 .* exit code 7"),
        ("import gops_solver; raise gops_solver.NotSolved('no table')", InputError, "failed in round 1 .* no table$"),
    ],
)
def test_a_files_fault_comes_back_with_its_name(line, error, words):
    with pytest.raises(error, match=words):
        match(saved("bot.py", f"def bot(view):\n    {line}"), "random", RULES)


def test_output_of_any_kind_and_size_goes_to_stderr(capfd):
    source = "import os\ndef bot(view):\n    os.write(1, b'2\\n' * 50_000)\n    return view.mine[0]"
    assert match(saved("bot.py", source), "lowest", Rules(2), games=1).draws == 1
    assert capfd.readouterr() == ("", "2\n" * 100_000)


def alive(processes):
    def running(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if running(process)]


def test_no_process_is_left_when_a_call_returns_or_is_stopped():
    def stop(done, total):
        if done:
            raise Cancelled

    def started_since():
        children = alive(set(psutil.Process().children(recursive=True)) - before)
        return [child for child in children if "resource_tracker" not in " ".join(child.cmdline())]

    before = set(psutil.Process().children(recursive=True))
    bot = with_helper("low", 0)
    response = best_response(bot, Rules(3))
    assert match(response, bot, Rules(3), games=9, seed=1) == match(response, bot, Rules(3), games=9, seed=1)
    exploit(bot, Rules(3))
    assert started_since() == []
    with pytest.raises(Cancelled):
        tournament([bot, "random", "lowest", "highest"], RULES, games=600, jobs=2, luck=False, progress=stop)
    assert started_since() == []


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("jobs", "how"), [(1, "SIGKILL"), (2, "SIGKILL"), (2, "SIGTERM"), (2, "SIGINT")])
def test_no_process_outlives_a_run_that_is_killed(jobs, how):
    stuck = """
import itertools, pathlib, subprocess
def bot(view):
    subprocess.Popen(["sleep", "600"])
    pathlib.Path("stuck").touch()
    sum(itertools.repeat(0))  # no other thread of this process can run now
"""
    command = ["tournament", saved("bot.py", stuck), "random", "lowest", "--games", "10000000", "--no-luck"]
    run = psutil.Popen([sys.executable, "-m", "gops_solver", *command, "--jobs", str(jobs)], stderr=subprocess.DEVNULL)
    family = []
    try:
        assert eventually(Path("stuck").exists)
        family = run.children(recursive=True)
        assert len(family) >= 3
        run.send_signal(getattr(signal, how))
        assert eventually(lambda: not alive([run, *family]))
    finally:
        for process in alive([run, *family]):
            process.kill()
        run.wait()


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.05)
    return holds()


def test_a_file_runs_in_its_own_folder():
    saved("ann/card.txt", "-1")
    bot = saved("ann/bot.py", "def bot(view): return view.mine[int(open('card.txt').read())]")
    assert bids_of(bot, "lowest") == bids_of("highest", "lowest")


@pytest.mark.parametrize("method", ["spawn", "forkserver"])  # Python 3.14 has one of these as its default everywhere
def test_a_file_of_any_name_can_use_multiprocessing(method):
    source = f"""
import multiprocessing
def negated(card): return -card
def bot(view):
    with multiprocessing.get_context({method!r}).Pool(1) as pool:
        return -pool.apply(negated, view.mine[:1])
if __name__ == "__main__":
    raise SystemExit
"""
    assert match(saved("my bot.v2.py", source), "lowest", Rules(1), games=1, luck=False, time_limit=60).draws == 1
