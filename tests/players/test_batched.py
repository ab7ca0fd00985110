import runpy
from random import Random

import numpy as np
import pytest
from asking import named

import gops_solver as gops
from gops_solver import InputError, Rules
from gops_solver.openspiel.histories import history_to

TWINS = """
import numpy as np
import gops_solver as gops

sizes = []

@gops.batched
def bot(batch):
    sizes.append(len(batch))
    cards = np.array(batch.rules.deck)
    number = batch.showing + batch.lead + batch.pot + batch.prizes @ cards
    return batch.mine * (1 + (number[:, None] * cards) % 5 + 3 * batch.theirs)

bot.positional = True  # its list changes no answer

def single(view):
    number = view.showing + view.lead + view.pot + sum(view.prizes)
    return {card: 1 + (number * card) % 5 + 3 * (card in view.theirs) for card in view.mine}
"""
RULES = Rules(4, ties="carry")


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "net.py").write_text(TWINS)
    return path


@pytest.mark.parametrize("from_file", [False, True])
def test_it_plays_as_its_twin_for_single_views(file, from_file):
    twins = runpy.run_path(str(file))

    def figures(player):
        exploited = gops.exploit(player, RULES)
        assert exploited.exact
        return [
            exploited.exploitability,
            exploited.decisions[0].cost,
            gops.exploit(player, Rules(2), exact=False, games=100, seed=1, decisions=0).exploitability,
            gops.exact_match(gops.best_response(player, RULES), player, RULES).mean_margin,
            gops.match(player, "random", RULES, games=20, seed=1).mean_margin,
            gops.tournament([player, "random"], RULES, games=20, seed=1, jobs=1).matches[0].mean_margin,
        ]

    assert figures(f"{file}:bot" if from_file else twins["bot"]) == pytest.approx(
        figures(named("net.py:bot" if from_file else "bot", twins["single"]))
    )


def test_it_plays_with_three_players(file):
    twins = runpy.run_path(str(file))
    game = gops.Game(Rules(4), (3, 1, 2, 4), seats=3)
    game.play((4, 4, 1))
    with gops.start_players([twins["bot"], twins["single"]], Rules(4), seats=3) as (one, other):
        assert one.mix(game.view(2)) == pytest.approx(other.mix(game.view(2)))


def test_an_exploit_asks_in_few_calls(file):
    twins = runpy.run_path(str(file))
    gops.exploit(twins["bot"], Rules(5))
    assert len(twins["sizes"]) < 40 and sum(twins["sizes"]) > 10_000 and max(twins["sizes"]) <= 4096


def test_a_file_is_asked_in_batches_too(file, capsys):
    file.write_text(TWINS.replace("sizes.append", "print"))
    gops.exploit(f"{file}:bot", RULES)
    assert max(map(int, capsys.readouterr().err.split())) > 500
    gops.match(f"{file}:bot", "random", RULES, games=300)
    assert capsys.readouterr().err.split() == ["300"] * RULES.cards


def test_a_match_asks_it_about_all_games_at_once(file):
    twins = runpy.run_path(str(file))
    gops.match(twins["bot"], "equilibrium", RULES, games=1000)
    assert twins["sizes"] == [1000] * RULES.cards


def test_arrays_that_it_never_reads_are_left_out():
    uniform = gops.batched(lambda batch: batch.mine)
    assert gops.exploit(uniform, Rules(5)).positions == gops.exploit("random", Rules(5)).positions


def test_an_array_first_read_deep_in_the_walk_is_followed():
    def is_rare(hand):
        return tuple(hand) == (2, 3, 4)  # after a bid of the 5 and the ace, which games hardly make

    def single(view):
        weights = {card: 1e-9 if card in (1, 5) else 1 for card in view.mine}
        return view.mine[-(view.lead > 0)] if is_rare(view.mine) else weights

    def arrays(batch):
        weights = batch.mine * np.array([1e-9, 1, 1, 1, 1e-9])
        for row, hand in enumerate(batch.mine):
            if is_rare(np.flatnonzero(hand) + 1):
                weights[row] = np.eye(5)[3 if batch.lead[row] > 0 else 1]
        return weights

    one, other = (gops.exploit(player, Rules(5), decisions=0) for player in (gops.batched(arrays), single))
    assert one.positions == other.positions > gops.exploit("random", Rules(5), decisions=0).positions


def test_the_batch_is_what_a_probe_takes():
    tablebase = gops.Tablebase(rules := Rules(4, objective="win"))
    tablebase.require()
    solved = gops.batched(lambda batch: tablebase.probe(*batch.arrays).mine)
    assert gops.exploit(solved, rules).exploitability < 1e-6


FAULTS = {
    r"shape \(\d+, 3\). Return numbers of shape \(\d+, 4\)": lambda weights: weights[:, 1:],
    r"shape \(4,\)": lambda weights: weights[0],
    "returned None": lambda weights: None,
    r"returned \[\[1\], ": lambda weights: [[1], [1, 2]],
    "is nan": lambda weights: weights * np.nan,
    "is inf": lambda weights: np.where(weights, np.inf, 0),
    "is -1.0": lambda weights: -weights,
    "not in its hand": lambda weights: weights + 1,
    "no card has a weight": lambda weights: weights * 0,
    "ZeroDivisionError": lambda weights: 1 // 0,
}


@pytest.mark.parametrize("message", FAULTS)
@pytest.mark.parametrize("least_size", [1, 200])  # the larger batches are those of the walk
def test_a_faulty_answer_is_refused(message, least_size):
    @gops.batched
    def net(batch):
        weights = batch.mine * (1.0 + 0 * batch.lead[:, None])
        return FAULTS[message](weights) if len(batch) >= least_size else weights

    with pytest.raises(InputError, match=f"^net failed .*{message}"):
        gops.exploit(net, RULES) if least_size > 1 else gops.match(net, "random", RULES, games=1)


def test_a_faulty_row_is_named_by_its_own_position(file):
    file.write_text(TWINS.replace("return batch.mine *", "return batch.mine * (batch.showing != 3)[:, None] *"))
    for player in (f"{file}:bot", runpy.run_path(str(file))["bot"]):
        with pytest.raises(InputError, match=r"3 showing.*no card has a weight"):
            gops.exploit(player, RULES)


def test_rounding_by_the_batch_passes_but_dice_do_not():
    rounding = gops.batched(lambda batch: batch.mine * (1 + 1e-6 * np.random.random(batch.mine.shape)))
    rounding.positional = True
    assert gops.exploit(rounding, Rules(4)).exploitability == pytest.approx(2.5, abs=1e-4)
    drawing = gops.batched(lambda batch: batch.mine * np.random.random(batch.mine.shape))
    drawing.positional = True
    assert "draws its own" in gops.exploit(drawing, RULES, games=100, decisions=0).obstacle


@pytest.mark.parametrize("thing", [3, dict])
def test_only_a_function_can_be_batched(thing):
    with pytest.raises(InputError, match="takes a function"):
        gops.batched(thing)


@pytest.mark.parametrize("order", ["random", "ascending", "descending"])
def test_a_made_up_history_leads_to_the_position(order):
    rules = Rules(7, ties="discard", order=order)
    chance = Random(1)
    for _ in range(20):
        game = gops.Game(rules, seed=chance)
        while not game.over:
            position = game.view(0).position
            history = history_to(position, rules)
            again = gops.Game(rules, (*(played.prize for played in history), position.showing))
            for played in history:
                again.play(played.bids)
            assert again.view(0).position == position
            game.play((chance.choice(position.mine), chance.choice(position.theirs)))
