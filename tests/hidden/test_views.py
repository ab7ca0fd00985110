"""With hidden bids, a view holds nothing that the player could not know."""

import copy
import pickle
from collections import defaultdict
from itertools import permutations, product
from pathlib import Path

import pytest

import gops_solver as gops
from gops_solver import written_rules
from gops_solver.formats.protocol.asking import question_of, view_in
from gops_solver.frontend import BUILT_INS, parse_history, seen_rounds
from gops_solver.game.hidden_history import history_text, view_after
from gops_solver.game.view import hidden_view
from gops_solver.players.registry import built_ins_for

RULES = gops.Rules(4, hidden_bids=True)
ORDER = (2, 4, 1, 3)
FIXTURE = Path(__file__).parents[1] / "fixtures/v2/record-hidden.jsonl"


def views_by_what_was_seen(rules, rounds, seat=0):
    """The views of all games after so many rounds."""
    views = defaultdict(list)
    for mine, theirs in product(permutations(rules.deck, rounds), repeat=2):
        game = gops.Game(rules, ORDER)
        for bids in zip(mine, theirs, strict=True):
            game.play(bids[::-1] if seat else bids)
        outcomes = [(bid > reply) - (bid < reply) for bid, reply in zip(mine, theirs, strict=True)]
        views[tuple(zip(ORDER, mine, outcomes, strict=False))].append(game.view(seat))
    return views


@pytest.mark.parametrize(("ties", "seat"), list(product(["split", "discard", "carry"], [0, 1])))
def test_games_that_differ_only_in_what_is_hidden_give_one_view(ties, seat):
    rules = gops.Rules(4, ties=ties, hidden_bids=True)
    views = views_by_what_was_seen(rules, 2, seat) | views_by_what_was_seen(rules, 3, seat)
    assert max(map(len, views.values())) > 1
    for seen, alike in views.items():
        assert set(alike) == {hidden_view(rules, seen, ORDER[len(seen)])}
        # A pickle has every attribute, private ones too, of all that the view refers to.
        assert len({pickle.dumps(view) for view in alike}) == 1
        [line] = {question_of(view, whole=True) for view in alike}
        assert view_in(line, rules) == alike[0] == copy.deepcopy(alike[0])
        assert seen_rounds(alike[0]) == list(seen)


def test_what_a_player_may_know_reads_as_in_the_open_game():
    def known(rules):
        game = gops.Game(rules, ORDER)
        for bids in (3, 1), (2, 2), (1, 4):
            game.play(bids)
        view = game.view(1)
        rounds = [(played.prize, played.bids[0], played.outcome) for played in view.history]
        return view.mine, view.hands[0], len(view.hands), view.prizes, view.scores, view.lead, view.pot, rounds

    assert known(RULES) == known(gops.Rules(4))
    assert known(RULES)[-1] == [(2, 1, -1), (4, 2, 0), (1, 4, 1)]


@pytest.mark.parametrize(
    "peek",
    [
        lambda view: view.theirs,
        lambda view: view.hands[-1],
        lambda view: view.hands[1:],
        lambda view: list(view.hands),
        lambda view: view.position,
        lambda view: [played.bids[1] for played in view.history],
        lambda view: [theirs for _, (_, theirs) in view.history],
    ],
)
def test_a_bot_that_reaches_for_the_other_cards_is_refused_by_name(peek):
    def nosy(view):
        peek(view)
        return view.mine[0]

    with pytest.raises(gops.InputError, match=r"^nosy failed in round [12] .*theirs hidden.*needs the other"):
        gops.match("random", nosy, RULES, games=1)


def test_a_bot_in_a_file_goes_by_its_own_history(tmp_path):
    (tmp_path / "bot.py").write_text(
        "def bot(view):\n"
        "    lost = view.history and view.history[-1].outcome < 0\n"
        "    return view.mine[-1 if lost else 0]\n"
    )
    records = []
    gops.match(f"{tmp_path}/bot.py:bot", "highest", RULES, games=1, on_game=records.append)
    assert records[0].bids[0] == (1, 4, 2, 3)


@pytest.mark.parametrize("name", [name for name, entry in BUILT_INS.items() if not entry.needs_table])
def test_a_built_in_plays_as_with_open_bids_or_is_refused_before_play(name):
    def margin(hidden_bids):
        rules = gops.Rules(BUILT_INS[name].only_cards or 4, ties="carry", hidden_bids=hidden_bids)
        return gops.match(name, "random", rules, games=20, seed=1, luck=False).mean_margin

    if BUILT_INS[name].needs_their_hand:
        assert name not in built_ins_for(RULES)
        with pytest.raises(gops.InputError, match=f"^{name} needs the other hand"):
            margin(True)
    else:
        assert margin(True) == margin(False)


def test_a_history_is_accepted_exactly_if_some_game_has_it():
    possible = views_by_what_was_seen(RULES, 3)
    for bids, outcomes in product(permutations(RULES.deck, 3), product([-1, 0, 1], repeat=3)):
        seen = tuple(zip(ORDER, bids, outcomes, strict=False))
        if seen in possible:
            assert view_after(parse_history(history_text(seen)), None, RULES) == possible[seen][0]
        else:
            with pytest.raises(gops.InputError, match="No bids of the other player"):
                view_after(seen, None, RULES)


def test_a_history_is_read_as_people_type_it():
    assert parse_history(" K : a : Won; 4:2:t,3:3:LOSS ") == [(13, 1, 1), (4, 2, 0), (3, 3, -1)]
    for text in "4:3:1", "4:won", "4:3:won:1", "4:0:won":
        with pytest.raises(gops.InputError, match=r"is not a (round|card)"):
            parse_history(text)


def test_a_record_says_that_the_bids_were_hidden_in_a_version_of_its_own(tmp_path):
    [record] = gops.read_records(FIXTURE)
    assert record.rules == RULES
    gops.write_records(tmp_path / "again.jsonl", [record])
    assert (tmp_path / "again.jsonl").read_text() == FIXTURE.read_text()
    assert '"version":2' in FIXTURE.read_text()
    with pytest.raises(gops.InputError, match="A review is for open bids only"):
        gops.review(record)


def test_open_bids_go_unsaid_in_files():
    assert written_rules(gops.Rules()) == {"cards": 13, "objective": "points", "ties": "split", "order": "random"}
    assert gops.Rules(**written_rules(RULES)) == RULES


@pytest.mark.parametrize(
    "call",
    [
        lambda: gops.Tablebase(RULES),
        lambda: gops.exact_strategy(gops.Position([1], [1], [1], 1), RULES),
        lambda: gops.Game(RULES, seats=3),
        lambda: gops.match("random", "random", RULES, third="random"),
        lambda: gops.match("random", "random", RULES, luck=True),
        lambda: gops.match(FIXTURE.parents[1] / "v1/export-full.csv", "random", RULES),
    ],
)
def test_what_is_for_the_open_game_says_so(call):
    with pytest.raises(gops.InputError, match="for open bids only"):
        call()
