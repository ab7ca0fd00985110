"""A class tournament ends whatever its bots do."""

import csv
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import gops_solver as gops
from gops_solver import InputError, Rules
from gops_solver.players.user import process

RULES = Rules(4)
ALL_POINTS = 10
LOOPS = "def bot(view):\n    print('hmm')\n    while True: __import__('time').sleep(9)"
SPINS = "def bot(view):\n    while True: pass"
FLOODS = "def bot(view):\n    while True: print('x' * 9999)"
RAISES = "def bot(view):\n    print('\\x1b[2Jhmm')\n    raise ValueError('\\x1b[2J\\nforged')"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, source):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(source)
    return name


def played(first, second="lowest", **options):
    return gops.match(first, second, RULES, **{"games": 30, "seed": 1, "luck": False, "forfeit": True} | options)


def living_children():
    children = psutil.Process().children(recursive=True)
    return {child for child in children if "resource_tracker" not in " ".join(child.cmdline())}


@pytest.mark.parametrize(
    ("source", "limit", "games_begun", "cause", "output"),
    [
        (RAISES, None, 10, r"ValueError (\x1b[2J\nforged) in line 3", r"\x1b[2Jhmm"),
        (SPINS, 0.1, 3, "time limit of 0.1 s", ""),
        (LOOPS, 0.3, 3, "time limit of 0.3 s", "hmm"),
        (FLOODS, None, 3, "printed more than", "x" * 2000),
        ("print('hmm')\ndef bot(view:", None, 0, "SyntaxError", ""),
        ("print('hmm')\nimport absent", None, 0, "ModuleNotFoundError", "hmm"),
    ],
    ids=["raises", "spins", "sleeps", "floods", "is no Python", "fails to import"],
)
def test_a_bot_that_keeps_failing_is_dropped(source, limit, games_begun, cause, output, capfd):
    before = living_children()
    records = []
    result = played(saved("bad.py", source), time_limit=limit, on_game=records.append)
    bad, good = result.players
    assert (bad.name, bad.forfeits, bad.losses, bad.dropped, good.forfeits) == ("bad.py:bot", 30, 30, True, 0)
    assert (result.mean_margin, len(records)) == (-ALL_POINTS, games_begun)
    assert cause in bad.first_error.message and bad.first_error.output == output
    assert ("in round 1 (mine A 2 3 4" in bad.first_error.message) == bool(games_begun)
    assert all(cause in record.forfeits[0] and record.forfeits[1] is None for record in records)
    assert capfd.readouterr() == ("", "")
    assert living_children() == before


@pytest.mark.parametrize(
    "fault", ["return 9", "__import__('os')._exit(3)", "raise SystemExit", "raise __import__('gops_solver').NotSolved"]
)
def test_a_fault_loses_that_game_alone(fault):
    source = f"def bot(view):\n    if view.prizes == (3, 4) and view.showing == 4: {fault}\n    return view.mine[0]"
    deals = []
    played("lowest", on_game=deals.append)
    lost = [number for number, record in enumerate(deals, 1) if record.prizes[2:] == (4, 3)]
    side = played("lowest", saved("bad.py", source)).players[1]
    assert (side.forfeits, side.losses, side.draws, side.dropped) == (len(lost), len(lost), 30 - len(lost), False)
    assert (side.first_error.game, side.first_error.opponents) == (lost[0], ("lowest",))
    assert "in round 3 (mine 3 4" in side.first_error.message


def test_a_class_is_made_anew_after_a_fault_and_the_luck_is_left_in():
    class Tiring:
        bids = 0

        def __call__(self, view):
            self.bids += 1
            return view.mine[0] if self.bids <= 2 * RULES.cards else None

    side = played(Tiring, luck=True).players[0]
    assert (side.forfeits, side.first_error.game, side.luck_adjusted) == (10, 3, None)


def test_all_who_fail_in_one_round_forfeit():
    def broken(view):
        return None

    assert [(side.forfeits, side.draws) for side in played(broken, broken).players] == [(30, 30)] * 2
    sides = played("lowest", broken, third="random").players
    assert [(side.forfeits, side.score.mean) for side in sides] == [(0, 5), (30, 0), (0, 5)]


def test_forfeits_change_no_game_of_sound_bots():
    dicing = saved("bot.py", "import random\ndef bot(view): return random.choice(view.mine)")
    assert played(dicing, "random", time_limit=60) == played(dicing, "random", forfeit=False)


@pytest.mark.parametrize("spec", ["hangs.py", "run:sleep 600", "run:timeout 600 sleep 600", "run:./absent"])
def test_a_bot_that_does_not_start_is_dropped_at_once(spec, monkeypatch):
    monkeypatch.setattr(process, "START_SECONDS", 0)
    saved("hangs.py", "import time\ntime.sleep(600)")
    records = []
    assert played(spec, time_limit=0.2, on_game=records.append).players[0].forfeits == 30
    assert len(records) <= 1


@pytest.mark.skipif(os.name != "posix", reason="needs sessions")
def test_a_detached_process_that_holds_the_pipes_does_not_hold_up_the_run(monkeypatch):
    monkeypatch.setattr(process, "START_SECONDS", 2)
    source = "import subprocess as s, sys; print(s.Popen(['sleep', '60'], start_new_session=True).pid, file=sys.stderr)"
    side = played("run:" + shlex.join([sys.executable, "-S", "-c", source]), time_limit=0.1).players[0]
    detached = psutil.Process(int(side.first_error.output))
    was_waited_for = detached.status() == psutil.STATUS_ZOMBIE
    detached.kill()
    assert side.forfeits == 30 and not was_waited_for


def test_without_forfeits_a_bot_that_hangs_stops_the_run_by_name():
    with pytest.raises(InputError, match=r"slow\.py:bot failed in round 1 .* time limit of 0.2 s"):
        played(saved("slow.py", LOOPS), forfeit=False, time_limit=0.2)


@pytest.mark.parametrize(
    ("spec", "limit", "cause"),
    [
        ("randon", 1, "Did you mean"),
        ("absent.py", 1, "Cannot read"),
        (".", 1, "only a tournament"),
        (lambda view: 1, 1, "no clock can stop it"),
        *(("random", limit, "no time limit") for limit in (0, -1, float("nan"), float("inf"), "1", True)),
    ],
)
def test_the_callers_own_mistake_is_no_forfeit(spec, limit, cause):
    with pytest.raises(InputError, match=cause):
        played(spec, time_limit=limit)


def test_one_seed_gives_one_result_on_any_cores_when_bots_are_dropped():
    def program(name, rule):
        """It bids its lowest card, but fails in the last round if the opponent began with a card of that rule."""
        loop = f"while read line; do case $line in *history=?:?:{rule},*,*) exit;; esac; "
        return "run:sh " + saved(name, loop + 'rest=${line#*mine=}; echo "${rest%%[, ]*}"; done')

    # `a` is out once it has met `b`. It would not fail against `highest`, which a worker may have tried.
    field = [program("a", "1"), program("b", "0"), program("c", "0"), program("d", "4"), "highest"]
    alone, shared = (
        gops.tournament(field, RULES, games=12, seed=1, jobs=jobs, luck=False, forfeit=True) for jobs in (1, 2)
    )
    assert alone == shared
    standings = {standing.name: standing for standing in alone.ranking}
    assert [standings[f"run:sh {name}"].forfeits for name in "abcd"] == [48, 0, 0, 48]
    assert standings["run:sh a"].payoff.mean == -ALL_POINTS
    assert standings["run:sh d"].first_error.opponents == ("highest",)


def test_a_bot_that_is_dropped_or_not_loaded_ranks_last_and_changes_nobodys_figures(tmp_path):
    saved("class/ann.py", "import random\ndef bot(view): return random.choice(view.mine)")
    saved("class/dan.py", "def bot(view): return view.mine[0]")
    options = {"games": 20, "seed": 1, "jobs": 1, "forfeit": True}
    clean = gops.tournament(["class", "saving"], RULES, **options)
    gops.write_tournament("class/marks.csv", clean)
    saved("class/bo.py", "def bot(view:")
    saved(
        "class/eve.py", "def bot(view):\n    return view.mine[0] if view.theirs == view.mine else 0"
    )  # but against dan
    cup = gops.tournament(["class", "saving"], RULES, **options)
    assert cup.ranking[:3] == clean.ranking and [standing.rank for standing in cup.ranking[3:]] == [4, 4, 4]
    gops.write_tournament("cup.svg", cup)
    assert Path("cup.svg").read_text().count("dropped") == 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs signals, and Linux's word on who waits for the processor")
@pytest.mark.parametrize("hindrance", ["stopped", "crowded"])
def test_time_that_is_not_a_bots_own_does_not_count(hindrance):
    source = """
import os, signal, subprocess, sys, time
def compute(seconds):
    started = time.process_time()
    while time.process_time() < started + seconds:
        pass
def stopped(view):
    os.kill(os.getppid(), signal.SIGSTOP)
    subprocess.Popen(["sh", "-c", f"sleep 1; kill -CONT {os.getppid()}"])
    compute(0.05)
    return 1
def crowded(view):
    os.nice(10)
    compute(0.15)
    return 1
"""
    core = min(os.sched_getaffinity(0))
    pinned = ["taskset", "-c", str(core), sys.executable]
    bot = f"{saved('bot.py', source)}:{hindrance}"
    command = [*pinned, "-m", "gops_solver", "match", bot, "lowest", "--cards", "1", "--games", "1", "--no-luck"]
    busy = "import time\nwhile time.process_time() < 20: pass" if hindrance == "crowded" else ""
    with subprocess.Popen([*pinned, "-c", busy]) as crowd:
        done = subprocess.run([*command, "--time-limit", "0.4"], capture_output=True, text=True)
        crowd.kill()
    assert done.returncode == 0, done.stderr


def test_files_fail_alike_in_a_worker_and_here():
    saved("class/a.py", FLOODS)
    saved("class/b.py", "import os\ndef bot(view): return os.kill(os.getpid(), 15) if view.lead < 0 else view.mine[0]")
    saved("class/c.py", "import random\ndef bot(view): return random.choice(view.mine)")
    options = {"games": 2, "seed": 1, "luck": False, "forfeit": True}
    alone, shared = (gops.tournament(["class"], RULES, jobs=jobs, **options) for jobs in (1, 2))
    assert alone == shared
    assert "signal 15" in shared.result("b.py:bot", "c.py:bot").first_error.message


def test_a_folder_holds_bots_and_tables_and_the_command_reports_their_faults(run_gops):
    saved("class/ann.py", "from tools import FIRST\ndef bot(view): return view.mine[FIRST]")
    saved("class/bo/bot.py", RAISES)
    saved("class/cy.py", "def my_bot(view): return 1")
    saved("class/di.csv", "prize,1,2\n1,1,0\n2,0,1\n")
    saved("class/ed.csv", "prize,1,2\n1,one,0\n2,0,1\n")
    for other in ("tools.py", "README.md", "_private.py", ".hidden.py", "~$lock.xlsx", "photo.png", "data/more.py"):
        saved(f"class/{other}", "FIRST = 0")
    options = "--cards", 2, "--games", 2, "--no-luck"
    done = run_gops("tournament", "class/", *options, "--forfeit", "--time-limit", 60, "-o", "r.json", "-o", "r.csv")
    forfeits = {"ann.py:bot": 0, "bo/bot.py:bot": 8, "cy.py:bot": 8, "di.csv": 0, "ed.csv": 8}
    assert {row["name"]: row["forfeits"] for row in json.loads(Path("r.json").read_text())["ranking"]} == forfeits
    rows = csv.DictReader(Path("r.csv").read_text().splitlines())
    assert {row["player"]: int(row["forfeits"]) for row in rows} == forfeits
    assert "no function or class named 'bot'" in done.stdout and r"| \x1b[2Jhmm" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr and "\nforged" not in done.stdout
    assert "tools.py" in done.stderr and "README.md" in done.stderr
    assert "Left out of class: data, photo.png." in done.stderr
    assert "would overwrite" in run_gops("tournament", "class", *options, "-o", "class/di.csv", code=2).stderr
    with pytest.raises(InputError, match=r"cy\.py has no function"):
        gops.tournament(["class"], Rules(2))


def test_folders_of_one_name_in_two_classes_are_told_apart():
    for name in ("spring/bo/bot.py", "autumn/bo/bot.py"):
        saved(name, "def bot(view): return 1")
    cup = gops.tournament(["spring", "autumn"], Rules(1), games=1, luck=False)
    assert [standing.name for standing in cup.ranking] == ["spring/bo/bot.py:bot", "autumn/bo/bot.py:bot"]


def test_a_data_file_in_the_folder_names_the_option_that_lets_the_others_play(tmp_path):
    (tmp_path / "marks.csv").write_text("name,mark\nann,3\n")
    players = [tmp_path, "random", "matching"]
    with pytest.raises(gops.InputError, match=r"marks\.csv: .* With `forfeit=True`, this file ranks last"):
        gops.tournament(players, gops.Rules(3), games=2)
    assert gops.tournament(players, gops.Rules(3), games=2, forfeit=True).ranking[-1].name == "marks.csv"
