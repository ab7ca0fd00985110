"""A figure is exact only if the bot's state is seen not to change, or its author says that it keeps none."""

import runpy
import sys
import threading
from pathlib import Path

import pytest

import gops_solver as gops

RULES = gops.Rules(4)

CHANGING = {
    "a counter that matters only late": """
games = 0
def bot(view):
    global games
    games += len(view.mine) == view.rules.cards
    return view.mine[0 if games < 10**6 else -1]
""",
    "notes within a game": """
notes = {}
def bot(view):
    fell = view.lead < notes.get("lead", 0) and len(view.mine) < 4
    notes["lead"] = view.lead
    return view.mine[-fell]
""",
    "a switch": """
is_high = False
def bot(view):
    global is_high
    is_high = not is_high
    return view.mine[-is_high]
""",
    "a closure": """
def make():
    seen = set()
    return lambda view: seen.add(view.showing) or view.mine[0]
bot = make()
""",
    "a default argument": "def bot(view, seen=[]): return seen.append(1) or view.mine[0]",
    "a class's own field": """
class bot:
    bids = 0
    def __call__(self, view):
        bot.bids += 1
        return view.mine[0]
""",
    "a neighbour": "import gops_notes\ndef bot(view): return gops_notes.seen.append(1) or view.mine[0]",
    "a neighbour imported late": """
def bot(view):
    import gops_notes
    return gops_notes.seen.append(1) or view.mine[0]
""",
    "a cached function's notes": """
import functools
seen = []
@functools.cache
def note(prize): seen.append(prize)
def bot(view): return note(view.showing) or view.mine[0]
""",
    "a cached function's result": """
import functools
@functools.cache
def seen(): return []
def bot(view): return seen().append(1) or view.mine[0]
""",
    "random": "from random import random\ndef bot(view): return view.mine[-(random() < 1e-9)]",
    "numpy": "import numpy as np\ndef bot(view): return view.mine[-int(np.random.random() < 1e-9)]",
    "a generator of its own": "import random\nown = random.Random(1)\ndef bot(view): return own.choice(view.mine)",
    "one of NumPy": "import numpy\nown = numpy.random.default_rng()\nbot = lambda view: own.choice(view.mine)",
    "the system's numbers": "import secrets\ndef bot(view): return secrets.choice(view.mine)",
}

STEADY = {
    "a table in a dict": "BEST = {1: 0}\ndef bot(view): return view.mine[BEST.get(0, 0)]",
    "a cached function": """
import functools
@functools.lru_cache(2)
def lowest(hand): return hand[0] if len(hand) == 1 else min(hand[-1], lowest(hand[:-1]))
def bot(view): return lowest(view.mine)
""",
    "a class": """
import dataclasses, enum, logging, random
class Place(enum.IntEnum):
    LOWEST = 0
@dataclasses.dataclass
class bot:
    place: Place = Place.LOWEST
    log = logging.getLogger("bot")
    def __call__(self, view): return view.mine[self.place] if self.log else random.choice(view.mine)
""",
    "a neighbour imported late": "def bot(view):\n    import gops_notes\n    return view.mine[len(gops_notes.seen)]",
    "data that is loaded once": """
import functools
@functools.cache
def places(): return {"best": 0}
def bot(view): return view.mine[places()["best"]]
""",
    "a library's part that loads at first use": """
import sys, xml
sys.modules.pop("xml.sax", None)
def bot(view):
    import xml.sax as _
    return view.mine[0] if xml.sax else None
""",
    "declared": "seen = []\ndef bot(view): return seen.append(1) or view.mine[0]\nbot.positional = True",
}


@pytest.fixture(params=["file", "function"])
def loaded(request, tmp_path, monkeypatch):
    def load(source):
        (tmp_path / "gops_notes.py").write_text("seen = []")
        (file := tmp_path / "bot.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        return file if request.param == "file" else runpy.run_path(str(file))["bot"]

    yield load
    sys.modules.pop("gops_notes", None)


@pytest.mark.parametrize("kind", CHANGING)
def test_a_bot_in_which_anything_changes_gets_no_exact_figure(loaded, kind):
    draws = "random" in CHANGING[kind] or "secrets" in CHANGING[kind]
    with pytest.raises(gops.InputError, match=f"No exact result: .* {'draws its own' if draws else 'keeps something'}"):
        gops.exact_match(loaded(CHANGING[kind]), "matching", RULES)


@pytest.mark.parametrize("kind", STEADY)
def test_a_bot_that_keeps_nothing_is_exact(loaded, kind):
    found = gops.exploit(loaded(STEADY[kind]), RULES, decisions=0)
    assert found.exact and found.exploitability == gops.exploit("lowest", RULES, decisions=0).exploitability


@pytest.mark.parametrize("rules", [RULES, gops.Rules(4, "win")], ids=str)
def test_a_bot_that_draws_gets_a_bound_near_that_of_its_twin_with_weights(loaded, rules):
    source = """
import random
def near(view): return sorted(view.mine, key=lambda card: (abs(card - view.showing), card))[:2]
def bot(view): return {}
"""
    exact = gops.exploit(loaded(source.format("dict.fromkeys(near(view), 1)")), rules, decisions=0)
    found = gops.exploit(loaded(source.format("random.choice(near(view))")), rules, seed=1)
    assert not found.exact and found.decisions
    assert 0.9 * exact.exploitability < found.interval[0] < exact.exploitability < 1.02 * found.interval[1]


def test_the_games_of_a_bound_are_played_by_a_copy_that_no_question_has_reached(loaded):
    source = """
bids = 0
def bot(view):
    global bids
    bids += 1
    assert len(view.mine) == 4 - (bids - 1) % 4, "asked out of turn"
    return view.mine[0]
"""
    found = gops.exploit(loaded(source), RULES, games=100, seed=1, decisions=0)
    assert not found.exact and 0 < found.interval[0] < gops.exploit("lowest", RULES).exploitability


def test_a_bot_with_its_own_list_of_cards_is_still_punished():
    class OwnHand:
        def __call__(self, view):
            if not view.history:
                self.cards = list(view.mine)
            return self.cards.pop(0)

    found = gops.exploit(OwnHand, RULES, games=100, seed=1)
    assert "keeps something" in found.obstacle
    assert found.interval[0] <= gops.exploit("lowest", RULES).exploitability <= found.interval[1]


def test_a_state_that_cannot_be_looked_at_needs_its_authors_word(tmp_path):
    source = "import threading\nlock = threading.Lock()\ndef bot(view):\n    with lock: return view.mine[0]\n"
    Path(file := tmp_path / "bot.py").write_text(source)
    assert "cannot be looked at" in gops.exploit(file, RULES, games=100, decisions=0).obstacle
    lock = threading.Lock()

    def bot(view):
        with lock:
            return view.mine[0]

    assert "positional = True" in gops.exploit(bot, RULES, games=100, decisions=0).obstacle
    bot.positional = True
    assert gops.exploit(bot, RULES).exact


def test_a_function_that_cannot_be_copied_is_asked_nothing_out_of_turn_and_is_still_punished():
    lock = threading.Lock()
    hand_sizes = []

    def bot(view):
        with lock:
            hand_sizes.append(len(view.mine))
            return view.showing

    found = gops.exploit(bot, RULES, games=100, seed=1, decisions=0)
    assert hand_sizes == [4, 3, 2, 1] * 100
    assert 0.8 < found.exploitability / gops.exploit("matching", RULES).exploitability <= 1
    assert gops.match(gops.best_response(bot, RULES), bot, RULES, games=50, seed=1).wins > 35


def test_the_learning_player_gets_a_bound():
    assert "learns as it plays" in gops.exploit("adaptive", gops.Rules(3), games=100, decisions=0).obstacle


def test_a_steady_bots_own_fault_is_not_put_down_to_our_questions():
    with pytest.raises(gops.InputError, match=r"failed in round 2 .* illegal bid"):
        gops.exploit(lambda view: 1, gops.Rules(5))
