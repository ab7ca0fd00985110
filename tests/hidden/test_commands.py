"""`strategy`, `export`, `play`, `match` and `tournament` with hidden bids."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

import gops_solver as gops
from gops_solver.cli.app import app

RULES = gops.Rules(4, "win", order="descending", hidden_bids=True)
FLAGS = "--cards 4 --objective win --order descending --hidden-bids"
FIXTURE = Path(__file__).parents[1] / "fixtures/v2/export-hidden.csv"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, typed=None):
        done = CliRunner().invoke(app, f"{command} {FLAGS}", input=typed, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return run


def test_strategy_gives_the_mix_that_the_equilibrium_plays(run):
    game = gops.Game(RULES)
    game.play([4, 2])
    with gops.start_players(["equilibrium"], RULES) as [player]:
        opening = player.mix(gops.Game(RULES).view(0))
        mix = player.mix(game.view(0))
    answer = json.loads(run("strategy --history 4:4:won --json"))
    assert {int(card): share for card, share in answer["mine"].items() if share} == pytest.approx(mix)
    assert answer["reach"] == pytest.approx(opening[4])
    assert (answer["showing"], answer["lead"], answer["decided"], answer["rules"]["hidden_bids"]) == (3, 4, False, True)


def test_strategy_says_where_it_does_not_give_the_equilibrium(run):
    decided = run("strategy --history 4:4:won,3:3:won")
    assert "won, whatever is bid" in decided and "%" not in decided
    assert "best reply to it" in run("strategy --history 4:2:won")
    assert "best reply" not in run("strategy --history 4:4:tied")


def sure_bids(cards):
    """By plain search, for prizes in descending order: each history with a sure win, and the bids that keep it."""
    found = {}

    def can_win(history, mine, their_hands):
        if not mine:
            return sum(prize * outcome for prize, _, outcome in history) > 0
        sure = []
        for bid in mine:
            after = {}
            for hand in their_hands:
                for reply in hand:
                    after.setdefault((bid > reply) - (bid < reply), set()).add(hand - {reply})
            wins = [can_win((*history, (len(mine), bid, seen)), mine - {bid}, left) for seen, left in after.items()]
            sure += [bid] * all(wins)
        if sure and len(sure) < len(mine):
            found[history] = sure
        return bool(sure)

    deck = frozenset(range(1, cards + 1))
    can_win((), deck, {deck})
    return found


def test_no_answer_and_no_exported_row_throws_a_sure_win_away(tmp_path):
    rules = replace(RULES, cards=5)
    gops.export(tmp_path / "full.csv", "full", rules)
    with (tmp_path / "full.csv").open(encoding="utf-8") as file:
        rows = {row["history"]: row for row in csv.DictReader(file)}
    best_replies = 0
    for history, sure in sure_bids(5).items():
        answer = gops.hidden_strategy(history, None, rules)
        row = rows[" ".join(f"{prize}:{bid}:{['tied', 'won', 'lost'][seen]}" for prize, bid, seen in history)]
        assert sum(answer.mine[bid] for bid in sure) == pytest.approx(1, abs=1e-12)
        assert sum(float(row[str(bid)]) for bid in sure) == pytest.approx(1, abs=1e-12)
        best_replies += answer.best_reply
    assert best_replies > 10


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("strategy --history 4:1:won", "No bids of the other player"),
        ("strategy --history 3:2:won", "round 1 shows the 4"),
        ("strategy --history 4:2:won,3:2:lost", "more than once"),
        ("strategy --history 4:5:won", "not in a deck of 4"),
        ("strategy --history 4:4:t,3:3:t,2:2:t,1:1:t", "game is over"),
        ("strategy --history 4:4:t --showing 2", "round 2 shows the 3"),
        ("strategy --mine 1,2 --theirs 1,2 --prizes 1,2", "give a --history"),
        ("strategy --exact", "fractions is for open bids only"),
        ("export -o a.csv --table average", "open bids only"),
        ("export -o a.sqlite --table full", r"\.csv"),
        ("export -o a.json --table full", r"for hidden bids .*\.csv\.$"),
        ("play random lowest", "three players is for open bids only"),
        ("review games.jsonl", "open bids only"),
        ("serve", "open bids only"),
    ],
)
def test_what_does_not_apply_says_so(run, command, cause):
    with pytest.raises(gops.InputError, match=cause):
        run(command)


def test_a_history_is_not_answered_from_the_open_game():
    with pytest.raises(gops.InputError, match=r"hidden_bids=True"):
        gops.hidden_strategy([], 4, replace(RULES, hidden_bids=False))


def test_a_tournament_leaves_out_those_who_need_the_other_hand(run):
    document = json.loads(run("tournament --games 20 --seed 1 --json"))
    names = {row["name"] for row in document["ranking"]}
    assert {"equilibrium", "matching"} <= names and not {"counting", "adaptive"} & names
    assert document["rules"]["hidden_bids"] is True


def test_the_terminal_shows_the_same_whatever_card_lost(run):
    Path("bots.py").write_text("def bot(view):\n    return (1, 2, 3, 4)[len(view.history)]\n")
    shown = run("play bots.py:bot --seed 1 --records one.jsonl", typed="4\nhint\n3\n1\n2\n")
    Path("bots.py").write_text("def bot(view):\n    return (2, 1, 4, 3)[len(view.history)]\n")
    assert run("play bots.py:bot --seed 1 --records two.jsonl", typed="4\nhint\n3\n1\n2\n") == shown.replace(
        "one.", "two."
    )
    assert "the equilibrium bids it" in shown and "you win, 7 to 3" in shown and "review" not in shown
    assert [gops.read_records(name)[0].bids[1] for name in ("one.jsonl", "two.jsonl")] == [(1, 2, 3, 4), (2, 1, 4, 3)]


def test_a_game_is_saved_only_once_it_is_left(run, monkeypatch):
    answers = iter(["1", "2", "QUIT"])

    def type_in(prompt):
        assert not Path("games.jsonl").exists()
        return next(answers)

    monkeypatch.setattr("builtins.input", type_in)
    run("play --records games.jsonl")
    [record] = gops.read_records("games.jsonl")
    assert (record.rules, record.bids[0]) == (RULES, (1, 2))


def test_the_exported_opening_is_the_hidden_games(run):
    run("export -o opening.json")
    assert json.loads(Path("opening.json").read_text())["rules"]["hidden_bids"] is True
    with gops.start_players(["opening.json", "equilibrium"], RULES) as (table, equilibrium):
        view = gops.Game(RULES).view(0)
        assert table.mix(view) == pytest.approx(equilibrium.mix(view))


@pytest.mark.parametrize("rules", [RULES, gops.Rules(3, ties="carry", hidden_bids=True)], ids=str)
def test_the_full_table_plays_as_the_equilibrium(rules, tmp_path):
    written = gops.export(tmp_path / "full.csv", "full", rules)
    assert written.rows == len(written.path.read_text().splitlines()) - 1
    gain = gops.exploit(written.path, rules).exploitability
    assert gain == pytest.approx(written.facts["exploitability"], abs=1e-11)
    assert gops.match(written.path, "random", rules, games=50).games == 50
    with pytest.raises(gops.InputError, match=r"it is a table for .*hidden bids, but"):
        gops.match(written.path, "random", replace(rules, hidden_bids=False))


def test_a_full_table_is_read_as_spreadsheets_save_it(tmp_path):
    header, *rows = FIXTURE.read_text().splitlines()
    saved = "\r\n".join([header.upper(), *reversed(rows), ""]).replace(",", ";").replace(".", ",")
    (tmp_path / "saved.csv").write_text(saved, encoding="utf-16")
    assert (
        gops.exploit(tmp_path / "saved.csv", RULES).exploitability == gops.exploit(FIXTURE, RULES).exploitability < 1e-4
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda lines: lines[:1], "no histories"),
        (lambda lines: [lines[0].replace("history", "past"), *lines[1:]], "0 columns headed `history`"),
        (lambda lines: lines[:2], "no row for the 3 showing after 4:"),
        (lambda lines: [*lines, "win,split,descending,,4,1,0,0,0"], "another mix"),
        (lambda lines: [*lines, "win,carry,descending,,4,1,0,0,0"], "one table a file"),
        (lambda lines: [*lines, "win,split,descending,4:1:lost,3,1,0,0,0"], "not in the hand"),
        (lambda lines: [*lines, "win,split,descending,4:1:2,3,0,1,0,0"], "column 4: '4:1:2' is not a round"),
    ],
)
def test_a_faulty_full_table_is_refused(change, cause, tmp_path):
    (tmp_path / "table.csv").write_text("\n".join(change(FIXTURE.read_text().splitlines())))
    with pytest.raises(gops.InputError, match=cause):
        gops.exploit(tmp_path / "table.csv", RULES)
