from itertools import product

import pytest
from plain_response import by_everything, by_hand, everything_bot, hand_bot, margins

from gops_solver import InputError, Rules, exact_match
from gops_solver.cli.output import worded

BOTS = {by_hand: hand_bot, by_everything: everything_bot}


@pytest.mark.parametrize(("ties", "order"), list(product(["split", "carry"], ["random", "ascending", "descending"])))
@pytest.mark.parametrize(("first", "second"), list(product(BOTS, repeat=2)))
def test_agrees_with_a_plain_recursion(first, second, ties, order):
    rules = Rules(4, ties=ties, order=order)
    found, chances = exact_match(BOTS[first], BOTS[second], rules), margins(first, second, rules)
    assert found.mean_margin == pytest.approx(sum(margin * p for margin, p in chances.items()), abs=1e-12)
    assert found.win == pytest.approx(sum(p for margin, p in chances.items() if margin > 0), abs=1e-12)
    assert found.loss == pytest.approx(sum(p for margin, p in chances.items() if margin < 0), abs=1e-12)
    assert found.draw == pytest.approx(chances[0], abs=1e-12)


def test_a_lead_that_is_first_read_late_in_the_walk_is_followed():
    rare, rules = ((1, 5), (3, 4), (1, 5), 5), Rules(5)

    def policy(mine, theirs, prizes, showing, lead, pot):
        return {1: 1} if (mine, theirs, prizes, showing) == rare and lead > 0 else dict.fromkeys(mine, 1)

    def bot(view):
        here = view.mine, view.theirs, view.prizes, view.showing
        return 1 if here == rare and view.lead > 0 else dict.fromkeys(view.mine, 1)

    chances = margins(policy, lambda mine, *_: dict.fromkeys(mine, 1), rules)
    expected = sum(margin * p for margin, p in chances.items())
    assert -1e-4 > exact_match(bot, "random", rules).mean_margin == pytest.approx(expected, abs=1e-12)


def test_matching_beats_random_by_what_ross_proved():
    assert exact_match("matching", "random", Rules(8)).mean_margin == pytest.approx(63 / 6)


def test_the_equilibrium_of_each_aim_holds_its_own():
    found = exact_match("equilibrium:win", "equilibrium:points", Rules(5))
    assert found.win > found.loss and found.mean_margin < 0


def test_a_bot_that_reads_the_history_is_refused():
    with pytest.raises(InputError, match=r"reads the history.*Use `match`") as refusal:
        exact_match("random", lambda view: view.mine[-len(view.history) % 2 - 1], Rules(4))
    assert "Leave --exact out" in worded(refusal.value)


def test_too_large_a_game_is_refused():
    with pytest.raises(InputError, match="positions to go through"):
        exact_match("random", "hunneyman", Rules())
