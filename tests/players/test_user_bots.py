import random
from fractions import Fraction

import numpy as np
import pytest
from asking import mix_of, named

from gops_solver import InputError, Position, Rules, match, start_players
from gops_solver.game.view import view_of

RULES = Rules(4)
VIEW = view_of(Position([1, 3], [2, 4], [2, 3], 3), RULES)
MOMENT = r"in round 3 \(mine A 3, theirs 2 4, prizes 2 3, 3 showing"


@pytest.mark.parametrize(
    ("bid", "mix"),
    [
        (np.int64(3), {3: 1}),
        ({3: 3, 1: 1}, {1: 0.25, 3: 0.75}),
        ({1: 0.0, 3: 2.0}, {3: 1}),
        ({1: Fraction(1, 3), 2: 0, np.int8(3): np.float64(1)}, {1: 0.25, 3: 0.75}),
    ],
)
def test_a_bid_is_a_card_or_any_weights(bid, mix):
    assert mix_of(named("mybot", lambda view: bid), VIEW) == pytest.approx(mix)


@pytest.mark.parametrize(
    "bid",
    [
        *(2, None, True, 3.0, "3", [1, 3], 10**5000, {}, {2: 1}, {1: "1"}, {1: None}),
        *({1: low, 3: high} for low, high in [(0.0, 0.0), (-1.0, 2.0), (1.0, np.nan), (np.inf, 1.0), (1e308, 1e308)]),
    ],
    ids=lambda bid: type(bid).__name__,
)
def test_an_illegal_bid_names_the_bot_the_round_and_the_position(bid):
    with pytest.raises(InputError, match=f"mybot failed {MOMENT}.* illegal bid"):
        mix_of(named("mybot", lambda view: bid), VIEW)


def bot_file(folder, source):
    (folder / "bot.py").write_text(source)
    return f"{folder / 'bot.py'}:bot"


@pytest.mark.parametrize(("line", "error"), [("1 / 0", "ZeroDivisionError"), ("raise SystemExit", "SystemExit")])
def test_an_exception_names_the_line_too(tmp_path, line, error):
    player = bot_file(tmp_path, f"def bot(view):\n    {line}")
    with pytest.raises(InputError, match=rf"bot.py:bot failed {MOMENT}.*{error}.* line 2 of .*bot.py"):
        mix_of(player, VIEW)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def bot(view:", "SyntaxError.*line 1"),
        ("import no_such_module", "ModuleNotFoundError"),
        ("bot = 3", "no function or class named 'bot'"),
        ("class bot: pass", "__call__"),
        ("class bot:\n    def __init__(self, size): pass", "without arguments"),
    ],
)
def test_a_file_that_holds_no_bot_is_refused(tmp_path, source, cause):
    with pytest.raises(InputError, match=cause):
        mix_of(bot_file(tmp_path, source), VIEW)


def test_a_file_starts_afresh_imports_its_neighbour_and_prints_aside(tmp_path, capsys):
    (tmp_path / "gops_test_neighbour.py").write_text("FIRST = 0")
    source = """
from gops_test_neighbour import FIRST
print("loading")
calls = []
def bot(view):
    print("bidding")
    calls.append(view)
    return view.mine[FIRST if len(calls) == 1 else -1]
"""
    with start_players([bot_file(tmp_path, source)] * 2, RULES) as (bot, another):
        assert [bot.bid(VIEW), bot.bid(VIEW), another.bid(VIEW)] == [1, 3, 1]
    out, err = capsys.readouterr()
    assert (out, set(err.split())) == ("", {"loading", "bidding"})


def test_a_bot_with_its_own_dice_is_repeatable_and_the_callers_dice_are_untouched():
    def dicing(view):
        return random.choice(view.mine) if random.random() < 0.5 else np.random.choice(view.mine)

    before = random.getstate()
    first, again, other = (match(dicing, "matching", Rules(6, order="ascending"), games=50, seed=s) for s in (1, 1, 2))
    assert first == again
    assert first.players != other.players
    assert random.getstate() == before


def test_a_class_is_made_once_for_a_match():
    made = []

    class Counted:
        def __init__(self):
            made.append(self)
            self.bids = 0

        def __call__(self, view):
            self.bids += 1
            return view.mine[0]

    match(Counted, "random", Rules(2), games=1200, jobs=2, luck=False)
    assert [bot.bids for bot in made] == [2400]
