"""The protocol in both directions: `engine` answers questions, and `run:COMMAND` is asked them."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from asking import named

import gops_solver as gops
from gops_solver import InputError, Rules
from gops_solver.formats.protocol.answers import read_answer
from gops_solver.formats.protocol.asking import question_of
from gops_solver.formats.protocol.questions import read_question
from gops_solver.frontend import player_files
from gops_solver.players.user import process

RULES = Rules(5)
POSITION = "mine=1,2,4 theirs=1,2,5 prizes=1,2,5 showing=5"
LINE = f"bid cards=5 objective=points ties=split order=random {POSITION} lead=4 pot=0 history=4:5:4,3:3:3"
LOOP = """
import os, random, sys
for line in sys.stdin:
    view = dict(word.split("=") for word in line.split()[1:])
    mine = view["mine"].split(",")
    {}
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def program(statement, file="my program.py"):
    Path(file).write_text(LOOP.format(statement))
    return "run:" + shlex.join([sys.executable, "-S", file])


def bids_of(first, second, rules=RULES, seed=1):
    records = []
    gops.match(first, second, rules, games=20, seed=seed, luck=False, on_game=records.append)
    return [record.bids for record in records]


@pytest.mark.parametrize("rules", [RULES, Rules(6, "win", "carry"), Rules(4, ties="discard", order="descending")])
def test_a_question_is_read_as_the_view_that_it_was_written_from(rules):
    views = []
    bids_of("random", lambda view: views.append(view) or view.mine[0], rules)
    assert [read_question(question_of(view), Rules()) for view in views] == views


@pytest.mark.parametrize(
    "line",
    [
        f"\ufeff {LINE.upper()}\t\r\n",
        "bid showing=5 history=4:5:4,3:3:3",
        "bid lead=+4.0 mine=4,A,2 showing=5 history=4:5:4,3:3:3",
    ],
)
def test_a_question_can_be_written_loosely(line):
    assert question_of(read_question(line, RULES)) == LINE


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "no question"),
        ("quit\x1b[2J", r"quit\x1b"),
        ("bid", "No prize is showing"),
        ("bid showing=6", "not among the prizes"),
        ("bid showing=1 showing=2", "given twice"),
        ("bid mine=1, 2 showing=1", "not key=value"),
        ("bid mine=1,2 showing=1", "equally many"),
        ("bid showing=1 lead=0.5", "whole number"),
        ("bid showing=1 cards=99", "99 cards"),
        ("bid showing=1 ties=maybe", "no choice for ties"),
        ("bid showing=1 hidden_bids=true", "open bids"),
        ("bid showing=1 history=2:2", "no round"),
        ("bid showing=1 history=2:2:2,3:2:1", "no legal game"),
        (LINE.replace("mine=1,2,4", "mine=1,2,3"), "leaves mine=1,2,4"),
        ("bid cards=1 history=1:1:1", "No prize is showing"),
        ("bid " + "x" * 10_000, "longer than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_line_that_cannot_be_used_gets_an_error_and_the_engine_goes_on(line, cause):
    refusal, answer = gops.engine("highest", [line, LINE], RULES)
    assert refusal.startswith("error ") and cause in refusal and refusal.isprintable()
    assert answer == "4"


def test_a_lead_that_is_given_overrules_the_history():
    view = read_question(LINE.replace("lead=4", "lead=1"), RULES)
    assert (view.lead, len(view.history)) == (1, 2)


def test_the_engine_gives_the_solved_mix_under_the_rules_of_each_question():
    variants = [RULES, Rules(5, "win"), RULES]
    lines = [f"bid objective={rules.objective} {POSITION} lead=-3" for rules in variants]
    position = gops.Position([1, 2, 4], [1, 2, 5], [1, 2, 5], 5, lead=-3)
    for rules, answer in zip(variants, gops.engine("equilibrium", lines, RULES), strict=True):
        bid = read_answer(answer)
        solved = gops.Tablebase(rules).strategy(position).mine
        assert ({bid: 1} if isinstance(bid, int) else bid) == pytest.approx({c: p for c, p in solved.items() if p})


def test_the_engine_solves_no_large_table_for_an_opening_or_an_endgame(tmp_path):
    lines = ["bid mine=2,4 theirs=1,3 prizes=12,13 showing=13", "bid showing=13"]
    endgame, opening = map(read_answer, gops.engine("equilibrium", lines, cache=tmp_path))
    assert endgame == pytest.approx({2: 0.48, 4: 0.52})
    assert sum(opening.values()) == pytest.approx(1)
    assert [table.name for table in gops.list_tables(tmp_path) if table.name != "memo"] == []


def test_the_engine_starts_a_bot_again_that_has_crashed():
    Path("bot.py").write_text("import os\ndef bot(view): return view.showing if view.showing > 1 else os._exit(3)")
    refusal, answer = gops.engine("bot.py", ["bid showing=1", "bid showing=2"])
    assert "exit code 3" in refusal and answer == "2"


def test_a_table_is_read_for_the_deck_that_a_question_names():
    Path("table.csv").write_text("prize,1,2,3\n1,1,3,0\n2,0,1,0\n3,0,0,1\n")
    assert list(gops.engine("table.csv", ["bid cards=3 showing=1"])) == ["1:0.25 2:0.75"]


def test_the_command_answers_every_line_until_its_input_ends(run_gops):
    lines = ["bid showing=2", "é" * 100_000, "bid showing=1 pot=1", "bid showing=3"]
    first, too_long, no_pot, last = run_gops("engine", "matching", input="\n".join(lines)).stdout.splitlines()
    assert (first, last) == ("2", "3")
    assert too_long.startswith("error The line is longer") and "--ties carry" in no_pot
    assert "Did you mean random" in run_gops("engine", "randon", input="", code=2).stderr


def test_hidden_bids_and_three_players_are_refused():
    hidden = Rules(4, hidden_bids=True)
    with pytest.raises(InputError, match="open bids only"):
        gops.engine("random", [], hidden)
    with pytest.raises(InputError, match="open bids only"):
        gops.match(program("print(mine[0])"), "random", hidden, forfeit=True)
    with pytest.raises(InputError, match="for two players"):
        gops.match(program("print(mine[0])"), "random", RULES, third="random", forfeit=True)


def test_a_player_behind_the_engine_plays_the_same_games():
    rules = Rules(6, "win", "carry")
    behind = "run:" + shlex.join([sys.executable, "-m", "gops_solver", "engine", "saving"])
    with gops.start_players(["saving"], rules) as [saving]:
        assert bids_of("random", behind, rules) == bids_of("random", named(behind, saving.mix), rules)


def test_a_program_gets_a_seed_of_its_own():
    dicing = program("random.seed(os.environ['GOPS_SEED'] + line); print(random.choice(mine))")
    rules = Rules(6, order="ascending")
    games = bids_of(dicing, dicing, rules)
    assert games == bids_of(dicing, dicing, rules) != bids_of(dicing, dicing, rules, seed=2)
    assert games[0][0] != games[0][1]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("print(9)", "9 is not in its hand"),
        ("print('1:nan')", "not a finite number"),
        ("print('1:1 1:2')", "no bid"),
        ("print('1:0,5 2:0,5')", "no bid"),
        ("print()", "no bid"),
        ("os.write(1, b'thinking \\xff\\n')", "Write all else to stderr"),
        ("print('error no \\x1b[2J idea')", r"error no \\x1b\[2J idea"),
        ("print('1' * 2**21)", "too long"),
        ("sys.exit(4)", "exit code 4"),
    ],
)
def test_a_programs_fault_comes_back_with_its_name_and_the_position(statement, cause):
    with pytest.raises(InputError, match=rf"program\.py' .* in round 1 \(mine A 2 3 4 5.*{cause}"):
        gops.match(program(statement), "random", RULES, luck=False)


@pytest.mark.parametrize(
    ("spec", "cause"), [("run:", "no command"), ("run:'perl", "not closed"), ("run:./absent", "no program './absent'")]
)
def test_a_command_that_cannot_be_run_is_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        gops.match(spec, "random", RULES)


def test_no_shell_reads_the_command():
    echoing = program("print(mine[0] if sys.argv[1:] == ['$HOME', '>', 'out;', '#'] else 'error')")
    assert bids_of(f"{echoing} $HOME > out; #", "highest") == bids_of("lowest", "highest")
    assert Path("my program.py") in player_files([f"best-response:{echoing}"])


def test_a_silent_program_is_named_while_it_is_waited_for(monkeypatch, caplog):
    monkeypatch.setattr(process, "_LONG_SILENCE_SECONDS", 0)
    gops.match(program("import time; time.sleep(0.5); print(1)"), "random", Rules(1), games=1, luck=False)
    assert "Still waiting for run:" in caplog.text


def test_a_program_is_graded_exactly_only_on_its_authors_word(run_gops):
    rules = Rules(4)
    by_lead = program("print(mine[-(int(view['lead']) < 0)])")
    twin = gops.exploit(lambda view: view.mine[-(view.lead < 0)], rules, decisions=0)
    declared = gops.exploit(by_lead, rules, decisions=0, positional=True)
    assert declared.exact and declared.exploitability == twin.exploitability
    undeclared = gops.exploit(by_lead, rules, decisions=0, games=100, seed=1)
    assert not undeclared.exact and undeclared.interval[0] <= twin.exploitability <= undeclared.interval[1]
    assert "--positional" in run_gops("match", by_lead, "random", "--cards", 3, "--exact", code=2).stderr
    assert "P(win)" in run_gops("match", by_lead, "random", "--cards", 3, "--exact", "--positional").stdout


def test_a_program_that_draws_its_card_gets_no_exact_figure_even_on_its_authors_word():
    found = gops.exploit(program("print(random.choice(mine))"), Rules(3), positional=True, games=100, decisions=0)
    assert not found.exact and "draws its own" in found.obstacle


def test_a_person_can_play_a_program(run_gops):
    done = run_gops(
        "play", program("print(mine[0])"), "--cards", 3, "--order", "ascending", "--json", input="2\n3\n1\n"
    )
    assert json.loads(done.stdout)["games"] == [{"scores": [3, 3], "finished": True}]
