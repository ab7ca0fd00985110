import pytest
from plain_response import best_gain, by_everything, by_hand, everything_bot, hand_bot

from gops_solver import Cancelled, InputError, Rules, best_response, exact_match, exploit, match
from gops_solver.analysis.loading import MAX_RESPONSES


@pytest.mark.parametrize("variant", [("points",), ("win",), ("points", "carry", "ascending"), ("win", "carry")])
@pytest.mark.parametrize(("bot", "policy"), [(hand_bot, by_hand), (everything_bot, by_everything)])
def test_it_gains_all_that_can_be_gained_from_either_seat(bot, policy, variant):
    rules = Rules(4, *variant)
    response = best_response(bot, rules)
    for sign, seats in ((1, (response, bot)), (-1, (bot, response))):
        found = exact_match(*seats, rules)
        gain = found.mean_margin if rules.objective == "points" else found.win - found.loss
        assert sign * gain == pytest.approx(best_gain(policy, rules), abs=1e-12)


def test_it_plays_others_than_its_target_and_can_be_graded_itself():
    found = exploit("best-response:matching", Rules(5), decisions=0)
    assert found.exact and found.exploitability > 1


def test_beyond_the_exact_sizes_it_still_punishes(tmp_path):
    found = match("best-response:hunneyman", "hunneyman", Rules(), games=30, seed=1, cache=tmp_path)
    assert found.wins >= 27


def test_it_answers_a_bot_that_reads_the_history():
    def echo(view):
        last = view.history[-1].bids[1] if view.history else 1
        return last if last in view.mine else view.mine[0]

    assert match(best_response(echo, Rules(4)), echo, Rules(4), games=30, seed=1).wins == 30


def test_responses_nest_up_to_a_limit():
    assert match("best-response:" * MAX_RESPONSES + "matching", "lowest", Rules(2), games=2).games == 2
    with pytest.raises(InputError, match="repeated more than"):
        match("Best-Response: " * 600 + "matching", "lowest", Rules(2))


@pytest.mark.parametrize(
    "run",
    [
        lambda player, **options: match(player, "random", games=5, luck=False, **options),
        lambda player, **options: exact_match(player, "random", **options),
        lambda player, **options: exploit(player, decisions=0, **options),
    ],
)
def test_working_it_out_reports_progress_and_can_be_cancelled(run):
    asked = set()

    def bot(view):
        asked.add(view.position)
        return dict.fromkeys(view.mine, 1)

    bot.positional = True  # its list changes no answer

    def stop(done, total):
        if done:
            raise Cancelled

    rules = Rules(5)
    response = best_response(best_response(bot, rules), rules)
    with pytest.raises(Cancelled):
        run(response, rules=rules, progress=stop)
    asked_until_stopped = len(asked)
    run(response, rules=rules)
    assert asked_until_stopped < len(asked) / 10
