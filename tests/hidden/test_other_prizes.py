"""Hidden bids with prizes that are negative, zero or repeated. A player knows a prize only by its value."""

import csv

import pytest
from plain_hidden import PlainGame

import gops_solver as gops
from gops_solver.hidden.solve import equilibrium


def hidden(deck, *variant):
    return gops.Rules(None, *variant, hidden_bids=True, prize_deck=deck)


GAMES = [
    hidden((3, 0, 3, -3), "points", "carry", "listed"),
    hidden((3, 0, 3, -3), "win", "carry", "descending"),
    hidden((-2, -1, 1, 3), "points", "carry", "ascending"),
    hidden((5, 0, 0, 0), "win", "split", "descending"),
    hidden((1000, 0, 0, 0), "points", "discard", "random"),
    hidden((2, 2, 2, -5), "win", "carry", "random"),
    hidden((2, 2, -3), "points", "carry", "random"),
    hidden((0, 0, 0), "win", "split", "random"),
]


@pytest.mark.parametrize("rules", GAMES, ids=str)
def test_the_stated_exploitability_is_what_a_linear_program_finds(rules):
    solution = gops.solve(rules, tolerance=0.01)
    found = PlainGame(rules).best_reply_value(equilibrium(rules).mix)
    assert found == pytest.approx(solution.exploitability, abs=1e-8)
    assert gops.exploit("equilibrium", rules).exploitability == pytest.approx(found, abs=1e-8)
    assert gops.verify(rules).ok


def by_values(history, showing, hand):
    salt = showing + sum(prize * (outcome + 2) for prize, _, outcome in history)
    return {card: 1 + (salt + card * card) % 5 for card in hand}


def bot(view):
    return by_values(
        [(played.prize, played.bids[0], played.outcome) for played in view.history], view.showing, view.mine
    )


@pytest.mark.parametrize("rules", [GAMES[0], GAMES[2], GAMES[6]], ids=str)
def test_a_bot_is_graded_as_the_linear_program_grades_it(rules):
    def mix(history, showing):
        weights = by_values(history, showing, set(rules.deck) - {bid for _, bid, _ in history})
        return {card: weight / sum(weights.values()) for card, weight in weights.items()}

    assert gops.exploit(bot, rules).exploitability == pytest.approx(PlainGame(rules).best_reply_value(mix))


def test_the_full_table_has_each_history_once_and_plays_as_the_strategy(tmp_path):
    rules = GAMES[5]
    gops.export(path := tmp_path / "table.csv", "full", rules)
    with path.open() as file:
        moments = [(row["history"], row["showing"]) for row in csv.DictReader(file)]
    assert len(moments) == len(set(moments))
    assert gops.exploit(path, rules).exploitability == pytest.approx(gops.exploit("equilibrium", rules).exploitability)
    with pytest.raises(gops.InputError, match="prizes -5 2 2 2"):
        gops.exploit(path, hidden((2, 2, 2, -4), "win", "carry"))
