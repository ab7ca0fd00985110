"""What every built-in player must do. A new one is tested here without being named."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gops_solver import match
from gops_solver.analysis.loading import load_player
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules
from gops_solver.players.player import mix_of
from gops_solver.players.registry import BUILT_INS, load_built_in
from gops_solver.support.errors import InputError
from gops_solver.tablebase.approximated import HAND_SIZES, has_model

every_player = pytest.mark.parametrize("name", BUILT_INS)


def rules_for(name, cards=5, **variant):
    return Rules(BUILT_INS[name].only_cards or cards, **variant)


@every_player
def test_it_is_listed_with_one_line(name):
    assert load_player(name.upper(), rules_for(name)).name == name
    assert BUILT_INS[name].summary.endswith(".")
    assert "\n" not in BUILT_INS[name].summary


@every_player
@pytest.mark.parametrize(
    "variant", [{"cards": 1}, {"ties": "carry"}, {"objective": "win", "ties": "discard", "order": "descending"}]
)
def test_it_plays_the_same_legal_games_from_a_seed(name, variant):
    rules = rules_for(name, **variant)
    if name == "approximate" and not has_model(rules):
        with pytest.raises(InputError, match="No approximation is shipped"):
            load_player(name, rules)
        return

    def games():
        records = []
        match(name, "random", rules, games=20, seed=3, luck=False, on_game=records.append)
        return records

    first_games = games()
    assert first_games == games()
    assert [record.finished for record in first_games] == [True] * 20


@every_player
def test_it_plays_among_three_or_says_why_not(name):
    if BUILT_INS[name].has_aim:
        with pytest.raises(InputError, match="two-player games only"):
            match("random", "lowest", rules_for(name), third=name)
    else:
        result = match("random", "lowest", rules_for(name, ties="carry"), third=name, games=20)
        assert result.players[2].wins + result.players[2].losses + result.players[2].draws == 20


@every_player
@settings(max_examples=15)
@given(data=st.data())
def test_it_bids_from_a_hand_that_it_did_not_play_itself(name, data):
    rules = rules_for(name, ties="carry")
    player = load_player(name, rules)
    order, mine, theirs = (data.draw(st.permutations(rules.deck)) for _ in range(3))
    bot, game = player.start(), Game(rules, tuple(order))
    for bids in zip(mine, theirs, strict=True):
        mix = mix_of(bot, view := game.view(0), name)
        assert set(mix) <= set(view.mine)
        assert list(mix) == sorted(mix)
        assert sum(mix.values()) == pytest.approx(1)
        # An endgame that is solved from another root may differ in its last digits, and so choose another equilibrium.
        if player.positional and not (player.solves_in_play and len(view.mine) < min(HAND_SIZES)):
            assert mix_of(player.start(), replace(view, history=()), name) == mix
        game.play(bids)


@pytest.mark.parametrize("name", ["bot.py:bot", "table.csv", "best-response:random", "random:win", "equilibrium:x"])
def test_only_built_in_names_are_built_in(name):
    with pytest.raises(InputError, match="not a built-in player"):
        load_built_in(name, Rules(3))


@pytest.mark.parametrize(
    ("spec", "remedy"),
    [
        ("equilibirum", "Did you mean equilibrium"),
        ("", "random, matching"),
        ("bot.py", "Cannot read bot.py"),
        (7, "function"),
    ],
)
def test_an_unknown_player_gets_a_remedy(spec, remedy):
    with pytest.raises(InputError, match=remedy):
        load_player(spec, Rules(3))
