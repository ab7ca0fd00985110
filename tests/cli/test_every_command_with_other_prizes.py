"""Every command on decks whose prizes are negative, zero or repeated, with its figures held to the plain recursions.

Two games are played here. `GOPS_SWEEP=all` plays one for every aim, tie rule and order, which takes minutes.
"""

import csv
import inspect
import json
import os
import random
from collections import Counter
from itertools import cycle, product
from pathlib import Path

import numpy as np
import plain_response
import plain_solver
import pytest
from typer.testing import CliRunner

import gops_solver as gops
from gops_solver.cli.app import app

DECKS = [(3, 0, 3, -3), (-2, -1, 1, 3), (20, -999, 1000, 11), (0, 2, 0, 0), (2, 4, 1, 3)]
VARIANTS = product(["points", "win"], ["split", "discard", "carry"], ["random", "ascending", "descending", "listed"])
EVERY_GAME = [(*variant, deck) for variant, deck in zip(VARIANTS, cycle(DECKS))]
QUICK = [("points", "carry", "random", DECKS[0]), ("win", "carry", "listed", DECKS[1])]
BOT = "bots.py:everything_bot"


def typed(numbers):
    return ",".join(map(str, numbers))


class Table:
    """The commands under one set of rules."""

    def __init__(self, objective, ties, order, deck):
        self.variant = objective, ties, order
        self.rules = gops.Rules(None, *self.variant, prize_deck=deck)
        self.options = ["--objective", objective, "--ties", ties, "--order", order, "--prize-deck", typed(deck)]
        self.deck = deck

    def say(self, *words, typing=None):
        done = CliRunner().invoke(app, [*map(str, words), *self.options], input=typing, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    def ask(self, *words, typing=None):
        return json.loads(self.say(*words, "--json", typing=typing))

    def plain_matrix(self, mine, theirs, left, showing, lead, pot):
        in_order = self.deck[-len(left) :] if self.rules.order == "listed" else left
        counted = lead * (self.rules.objective == "win")
        return plain_solver.payoff_matrix(self.variant, mine, theirs, in_order, showing, counted, pot)

    def a_game(self):
        """Its record, and the position of each round."""
        chance = random.Random(str(self.rules))
        game = gops.Game(self.rules, seed=chance)
        positions = []
        while not game.over:
            positions.append(game.view(0).position)
            game.play([chance.choice(hand[:3]) for hand in game.hands])
        return gops.record_of(game, ["you", "them"]), positions


def plain_scores(ties, prizes, bids):
    scores, pot = [0, 0], 0
    for prize, mine, theirs in zip(prizes, *bids, strict=True):
        stake, pot = prize + pot, 0
        if mine != theirs:
            scores[(mine < theirs) == (stake > 0)] += stake
        elif ties == "carry":
            pot = stake
        elif ties == "split":
            scores = [score + stake / 2 for score in scores]
    return scores


def policy_of(rows):
    def policy(mine, theirs, prizes, showing, lead, pot):
        weights = {card: rows[showing][card - 1] for card in mine if showing in rows}
        return weights if any(weights.values()) else dict.fromkeys(mine, 1)

    return policy


def rows_in(path):
    return {int(prize): row for prize, row in json.loads(Path(path).read_text())["weights"].items()}


@pytest.fixture(params=EVERY_GAME if os.environ.get("GOPS_SWEEP") == "all" else QUICK, ids=str)
def table(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Table(*request.param)


def test_solve_verify_strategy_and_engine(table):
    solved = table.ask("solve")
    hand, prizes = table.rules.deck, table.rules.prizes
    for prize, mix in zip(solved["prizes"], solved["opening"], strict=True):
        assert min(mix @ table.plain_matrix(hand, hand, prizes, prize, 0, 0)) == pytest.approx(0, abs=1e-6)
    assert table.ask("verify", "--samples", 2, "--seed", 1)["ok"]
    for position in table.a_game()[1]:
        plain = table.plain_matrix(*vars(position).values())
        keys = {key: typed(np.ravel(value)) for key, value in vars(position).items()}
        options = [f"--{key}={text}" for key, text in keys.items()]
        assert table.ask("strategy", *options)["matrix"] == pytest.approx(plain, abs=1e-6)
        assert ("the lower bid must take it" in table.say("strategy", *options)) == (position.stake < 0)
        question = " ".join(["bid", *(f"{key}={text}" for key, text in keys.items())])
        answer = [f"{word}:1".split(":") for word in table.say("engine", "equilibrium", typing=question).split()]
        earned = sum(float(weight) * plain[position.mine.index(int(card))] for card, weight, *_ in answer)
        assert min(earned) == pytest.approx(plain_solver.game_value(plain), abs=1e-6)


def test_a_game_is_followed_saved_and_reviewed(table):
    record, positions = table.a_game()
    scores = plain_scores(table.rules.ties, record.prizes, record.bids)
    answers = []
    for position, *bids in zip(positions, *record.bids, strict=True):
        is_asked = table.rules.order == "random" and len(set(position.prizes)) > 1
        answers += [position.showing] * is_asked + bids
    shown = table.say("play", "--follow", "--records", "game.jsonl", typing="\n".join(map(str, answers)))
    assert shown.count("the lower bid must take it") == sum(position.stake < 0 for position in positions)
    assert gops.read_records("game.jsonl") == [record]

    mine, theirs = record.bids
    Path("log.csv").write_text(
        "prize,bid1,bid2\n" + "\n".join(map(typed, zip(record.prizes, mine, theirs, strict=True)))
    )
    as_typed = "--prizes", typed(record.prizes), "--mine", typed(mine), "--theirs", typed(theirs)
    review = table.ask("review", "game.jsonl", "--plot", "game.svg")
    assert review["scores"] == scores
    assert table.ask("review", "log.csv")["rounds"] == table.ask("review", *as_typed)["rounds"] == review["rounds"]
    costs = {}
    for played, position in zip(review["rounds"], positions, strict=True):
        plain = table.plain_matrix(*vars(position).values())
        worth = plain[position.mine.index(played["my_bid"])] @ list(played["their_mix"].values())
        assert played["my_cost"] == pytest.approx(plain_solver.game_value(plain) - worth, abs=1e-5)
        costs.setdefault(str(position.showing), []).append(played["my_cost"])

    players = table.ask("review", "log.csv", "--all", "-o", "all.csv", "--per-game", "each.csv")["players"]
    [me] = [player for player in players if player["name"] == "player 1"]
    assert me["by_prize"] == pytest.approx({prize: np.mean(each) for prize, each in costs.items()})
    for name in "all.csv", "each.csv":
        header, *rows = csv.reader(Path(name).read_text().splitlines())
        assert {len(row) for row in rows} == {len(header)}
    assert "by prize" in table.say("review", "game.jsonl", "--all")


def test_play_match_and_tournament_score_by_the_rule(table):
    table.say("play", "equilibrium", "--records", "games.jsonl", "--seed", 1, typing="hint\n2\n1\nhint\n4\n3")
    table.say("match", "adaptive", "counting", "--games", 5, "--seed", 1, "--transcript", "--records", "games.jsonl")
    table.say("tournament", "matching", "random", "equilibrium", "--games", 9, "--records", "games.jsonl", "--seed", 1)
    for record in gops.read_records("games.jsonl"):
        assert (record.rules, sorted(record.prizes)) == (table.rules, sorted(table.deck))
        assert list(record.scores) == plain_scores(table.rules.ties, record.prizes, record.bids)


def test_exploit_exact_match_and_report(table):
    bots = "by_hand", "by_everything", "hand_bot", "everything_bot"  # copied, so that no bot waits for SciPy
    Path("bots.py").write_text("".join(inspect.getsource(getattr(plain_response, name)) for name in bots))
    policy = plain_response.by_everything
    gain = plain_response.best_gain(policy, table.rules)
    assert table.ask("exploit", BOT, "--exact")["exploitability"] == pytest.approx(gain)
    assert table.ask("report", BOT, "-o", "sheet.html", "--seed", 1, "--games", 100)["exploitability"] == pytest.approx(
        gain
    )
    for rival, its_policy in ("random", policy_of({})), (BOT.replace("everything", "hand"), plain_response.by_hand):
        margins = plain_response.margins(policy, its_policy, table.rules)
        exact = table.ask("match", BOT, rival, "--exact")
        assert exact["mean_margin"] == pytest.approx(sum(margin * chance for margin, chance in margins.items()))
        assert exact["wins"] == pytest.approx(sum(chance for margin, chance in margins.items() if margin > 0))
    reply = table.ask("match", f"best-response:{BOT}", BOT, "--exact")
    earned = reply["mean_margin"] if table.rules.objective == "points" else reply["wins"] - reply["losses"]
    assert earned == pytest.approx(gain)
    assert "costs" in table.say("exploit", "lowest") or plain_response.best_gain(lowest, table.rules) == 0


def lowest(mine, *rest):
    return {mine[0]: 1}


@pytest.mark.parametrize("kind", ["opening", "average"])
def test_per_prize_tables_are_played_as_they_are_exported(table, kind):
    table.say("export", "--table", kind, "-o", "table.json")
    gain = plain_response.best_gain(policy_of(rows_in("table.json")), table.rules)
    assert table.ask("exploit", "table.json")["exploitability"] == pytest.approx(gain, abs=1e-6)
    for ending, rounding in ("csv", 1e-12), ("xlsx", 1e-12), ("md", 1e-3), ("lisp", 1 / 130):
        table.say("export", "--table", kind, "-o", f"table.{ending}")
        table.say("export", "--table", f"table.{ending}", "-o", "again.json")
        assert rows_in("again.json") == {
            prize: pytest.approx(row, abs=rounding) for prize, row in rows_in("table.json").items()
        }


def test_the_average_is_that_of_every_line_of_play(table):
    tablebase = gops.Tablebase(table.rules)
    bids = Counter()

    def follow(position, chance):
        for showing in (shown := plain_response.can_show(table.rules, position.prizes)):
            turned = position.turn_up(showing)
            mine = tablebase.strategy(turned).mine
            theirs = tablebase.strategy(
                gops.Position(turned.theirs, turned.mine, turned.prizes, showing, -turned.lead, turned.pot)
            ).mine
            for (bid, p), (reply, q) in product(mine.items(), theirs.items()):
                bids[showing, bid] += (share := chance * p * q / len(shown)) / table.deck.count(showing)
                if share and len(mine) > 1:
                    follow(turned.after_bids(table.rules, bid, reply), share)

    table.say("export", "--table", "average", "-o", "table.json")
    follow(gops.Position(table.rules.deck, table.rules.deck, table.deck), 1)
    for prize, row in rows_in("table.json").items():
        assert row == pytest.approx([bids[prize, card] for card in table.rules.deck], abs=1e-6)


@pytest.mark.parametrize("ending", ["csv", "jsonl", "sqlite"])
def test_a_full_table_has_each_position_once_and_cannot_be_exploited(table, ending):
    written = table.ask("export", "--table", "full", "-o", f"full.{ending}")
    assert table.ask("exploit", f"full.{ending}")["exploitability"] == pytest.approx(0, abs=1e-6)
    assert table.ask("export", "--table", f"full.{ending}", "-o", "again.csv")["rows"] == written["rows"]
    with pytest.raises(gops.InputError, match="it is a table for"):
        gops.exploit(f"full.{ending}", gops.Rules(None, *table.variant, prize_deck=[*table.deck[:3], 7]))


def test_a_tuned_table_is_as_good_as_it_says(table):
    tuned = table.ask("tune", "-o", "tuned.json", "--seed", 1, "--steps", 20)
    gain = plain_response.best_gain(policy_of(rows_in("tuned.json")), table.rules)
    assert tuned["after"][0]["value"] == pytest.approx(gain, abs=1e-6)


def test_a_review_takes_a_game_by_name(run_gops):
    game = "--prizes=-2,1,3,-1", "--mine=2,3,4,1", "--theirs=2,1,3,4", "--prize-deck=-2,-1,1,3"
    done = run_gops("review", *game, "--rules", "geier", "--json")
    review = json.loads(done.stdout)
    assert (review["scores"], review["rules"]["objective"]) == ([2, -1], "win")
    assert "no effect" not in done.stderr


@pytest.mark.parametrize("command", ["match random random random", "play random random"])
def test_three_players_are_refused_with_a_negative_prize(command, run_gops):
    assert "for two players" in run_gops(*command.split(), "--rules", "geier", code=2).stderr
