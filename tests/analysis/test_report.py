import json
import random
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

import pytest

import gops_solver as gops
from gops_solver import InputError, Rules

HOSTILE = "<script>alert(1)</script>"
FAULTY = f"""
def bot(view):
    if view.showing == 1 and len(view.mine) == view.rules.cards:
        print("<img src=x>")
        raise ValueError({HOSTILE!r})
    return view.mine[0]
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags = set()
        self.links = []
        self.text = ""
        source = Path(path).read_text(encoding="utf-8")
        assert not re.search(r"url\(|@import", source)
        self.feed(source)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src") and value[:5] != "data:"]

    def handle_data(self, data):
        self.text += data


def near(sampled, exact):
    return abs(sampled.mean - exact) <= 4 * sampled.stderr + 1e-6


@pytest.mark.parametrize(
    "rules",
    [
        Rules(5),
        Rules(5, "win", "carry"),
        Rules(4, "win", "discard", "descending"),
        Rules(prize_deck=(3, 0, 3, -3)),
        Rules(ties="carry", prize_deck=(-2, -1, 1, 3)),
    ],
    ids=str,
)
def test_the_figures_agree_with_the_exact_ones_and_add_up(rules, tmp_path):
    sheet = gops.report("saving", rules, output=tmp_path / "a.html", seed=1)
    expected = gops.exact_match("equilibrium", "saving", rules)
    assert near(sheet.bad_cards, expected.win - expected.loss if rules.objective == "win" else expected.mean_margin)
    exploitability = gops.exploit("saving", rules).exploitability
    assert sheet.bad_cards.mean + sheet.predictable.mean == pytest.approx(exploitability)
    assert sheet.results[0] == gops.match("saving", "random", rules, games=400, seed=1, luck=False)

    losses = sheet.losses
    assert sum(habit.cost.mean for habit in losses.habits) == pytest.approx(sheet.bad_cards.mean)
    for shares in losses.by_prize, losses.by_round, losses.by_stage:
        assert sum(share.bad_cards.mean for share in shares) == pytest.approx(sheet.bad_cards.mean)
        taken = [share.to_the_reply for share in shares]
        assert abs(sum(one.mean for one in taken) - exploitability) <= 3 * sum(one.stderr for one in taken) + 1e-6
    assert [share.numbers[0] for share in losses.by_prize] == list(sheet.bids.chances) == sorted(set(rules.prizes))

    assert len({example.round for example in losses.examples}) == len(losses.examples) > 0
    for example in losses.examples:
        solved = gops.Tablebase(rules).strategy(example.position)
        against_reply = dict(zip(solved.mine, solved.matrix[:, list(solved.theirs).index(example.reply)], strict=True))
        value = sum(chance * against_reply[card] for card, chance in example.mix.items())
        assert example.loss == pytest.approx(solved.value - value, abs=1e-6)
    assert sheet.lost_game.scores[0] < sheet.lost_game.scores[1]

    page = Page(tmp_path / "a.html")
    assert page.links == [] and not sheet.left_out
    assert all(sentence in page.text for sentence in sheet.verdict + sheet.findings)


def test_the_words_follow_the_play():
    def upside_down(view):
        return view.rules.cards + 1 - view.showing

    findings = " ".join(gops.report(upside_down, Rules(6), games=100, seed=1).findings)
    assert re.search(r"too high on the prizes? A", findings) and re.search(
        r"too low on the prize(s 5 and)? 6", findings
    )
    assert "never mixed" in findings

    assert "goes only to an opponent who knows" in gops.report("matching", Rules(6), games=100, seed=1).verdict[-1]
    perfect = gops.report("equilibrium", Rules(5), games=100, seed=1)
    assert (len(perfect.verdict), perfect.findings, perfect.losses.examples) == (1, [], ())


def test_a_bot_that_draws_gets_a_bound_and_is_not_said_never_to_mix():
    sheet = gops.report(lambda view: random.choice(view.mine), Rules(4), games=100, seed=1)
    assert not sheet.exploit.exact and "at least" in sheet.verdict[0]
    assert sheet.losses.likeliest_card is None
    assert all(example.mix_is_estimate and len(example.mix) > 1 for example in sheet.losses.examples)


def test_a_learner_is_graded_and_a_late_draw_is_noticed():
    class Echo:
        def __init__(self):
            self.last = 1

        def __call__(self, view):
            self.last = view.history[-1].bids[1] if view.history else self.last
            return min(view.mine, key=lambda card: abs(card - self.last))

    def draws_late(view):
        return random.choice(view.mine) if len(view.mine) == 2 else view.mine[0]

    learner = gops.report(Echo, Rules(4), games=100, seed=1)
    assert not (learner.exploit.exact or learner.left_out) and learner.lost_game
    assert learner.keeps_notes and not any(example.mix_is_estimate for example in learner.losses.examples)
    assert "never mixed" not in " ".join(gops.report(draws_late, Rules(5), games=100, seed=1).findings)


def test_what_cannot_be_had_is_left_out_with_its_reason(tmp_path):
    hidden = gops.report("saving", Rules(4, hidden_bids=True), output=tmp_path / "a.html", games=100, seed=1)
    assert hidden.exploit.exact and hidden.predictable and hidden.equilibrium_bids and hidden.lost_game
    assert hidden.losses is None and "no single bid has a price" in Page(tmp_path / "a.html").text

    unmodelled = Rules(ties="carry", objective="win", prize_deck=range(2, 14))
    unsolved = gops.report("matching", unmodelled, output=tmp_path / "a.html", games=100, seed=1)
    assert unsolved.exploit.exploitability == 1 and unsolved.lost_game and unsolved.bad_cards is None
    assert "gops solve --cards 12 --objective win --ties carry --prize-deck 2,3," in Page(tmp_path / "a.html").text


def test_thirteen_cards_need_no_table_and_say_so(tmp_path, run_gops):
    page = tmp_path / "a.html"
    done = run_gops("report", "matching", "-o", page, "--games", 100, "--cache", tmp_path / "empty", "--json")
    sheet = json.loads(done.stdout)
    assert (sheet["exploitability"], sheet["exact"], sheet["is_approximate"]) == (65, True, True)
    assert [played["players"][1]["name"] for played in sheet["results"]][-2:] == ["approximate", "the reply"]
    assert [(example["round"] - 1) // 4 for example in sheet["losses"]["examples"]] == [0, 1, 2]
    assert f"typically off by up to {sheet['typical_error']:.2g}" in Page(page).text
    assert gops.list_tables(tmp_path / "empty") == []


def test_bad_requests_are_refused_before_any_game(tmp_path):
    def unasked(view):
        raise AssertionError

    for output, games, cause in [
        ("a.pdf", 100, "ending in"),
        ("no/a.html", 100, "no folder"),
        ("a.html", 5, "from 100"),
    ]:
        with pytest.raises(InputError, match=cause):
            gops.report(unasked, Rules(3), output=tmp_path / output, games=games)
    assert gops.report("random", Rules(1), output=tmp_path / "one.html", games=100).exploit.exploitability == 0


def test_a_class_gets_sheets_in_which_names_and_errors_stay_text(tmp_path, run_gops):
    handed_in = tmp_path / "class"
    handed_in.mkdir()
    matching = "def bot(view):\n    return view.showing\n"
    bots = {"a&b.py": matching, "a b.py": matching, "faulty.py": FAULTY, "broken.py": "def bot(:"}
    for name, source in bots.items():
        (handed_in / name).write_text(source)
    sheets = tmp_path / "new" / "sheets"
    records = tmp_path / "games.jsonl"
    options = "--cards", 4, "--games", 30, "--forfeit", "--seed", 1, "--jobs", 2, "--json"
    cup = json.loads(run_gops("tournament", handed_in, *options, "--reports", sheets, "--records", records).stdout)

    assert set(cup["cross_table"]["broken.py:bot"].values()) == {None}
    index = Page(sheets / "index.html")
    assert len(set(index.links)) == 4 and "a b.py:bot, a&b.py:bot: 100% of bids agree" in index.text
    pages = {one["name"]: Page(sheets / unquote(link)) for one, link in zip(cup["ranking"], index.links, strict=True)}
    assert all(f"{name} · Goofspiel" in page.text for name, page in pages.items())
    assert all({"script", "img"}.isdisjoint(page.tags) and not page.links for page in pages.values())
    assert HOSTILE in index.text and "script" not in index.tags
    assert all(text in pages["faulty.py:bot"].text for text in (HOSTILE, "<img src=x>", "What it bids", "By prize"))
    assert "SyntaxError" in pages["broken.py:bot"].text and "dropped" in pages["broken.py:bot"].text

    review = gops.review_all(records)
    assert review.skipped > 0
    results = [(one.name, one.wins, one.losses, one.draws) for one in review.players]
    assert results == [(one["name"], one["wins"], one["losses"], one["draws"]) for one in cup["ranking"][:3]]


def test_a_function_s_name_is_neither_markup_nor_a_path(tmp_path):
    def bot(view):
        return view.showing

    def index(view):
        return view.mine[0]

    bot.__name__ = f"../{HOSTILE}"
    sheets = gops.write_reports(tmp_path / "out", gops.tournament([bot, index], Rules(3), games=5))
    assert list(sheets) == [bot.__name__, "index"]
    assert [page.parent.name for page in tmp_path.rglob("*.html")] == ["out"] * 3
    assert all("script" not in Page(page).tags for page in tmp_path.rglob("*.html"))
