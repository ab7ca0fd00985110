"""What every built-in player must do. A new one is tested here without being named."""

import numpy as np
import pytest
from asking import mixes_of

from gops_solver import Game, Games, InputError, Rules, match, start_players
from gops_solver.frontend import BUILT_INS, has_model, load_built_in

every_player = pytest.mark.parametrize("name", BUILT_INS)


def rules_for(name, cards=5, **variant):
    return Rules(BUILT_INS[name].only_cards or cards, **variant)


@every_player
def test_it_is_listed_with_one_line(name):
    with start_players([name.upper()], rules_for(name)) as [player]:
        assert player.name == name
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
            match(name, "random", rules)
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
@pytest.mark.parametrize("seats", [2, 3])
def test_it_bids_alike_for_one_view_and_for_many_from_hands_that_it_did_not_play_itself(name, seats):
    rules = rules_for(name, cards=6, ties="carry")
    if BUILT_INS[name].has_aim and seats == 3:
        return
    games = Games(rules, 3 if name == "approximate" else 40, seats, seed=1)
    rounds = []
    with start_players([name, "random"], rules, seats=seats, seed=1) as (player, anyone):
        while not games.over:
            rounds.append(player.mixes(games.observe(0)))
            games.step([anyone.bids(games.observe(seat)) for seat in range(seats)])
    views = [view for game in zip(games.prizes, games.bids, strict=True) for view in views_of(rules, *game)]
    for view, mix, row in zip(
        views, mixes_of(name, views), np.stack(rounds, axis=1).reshape(len(views), -1), strict=True
    ):
        assert set(mix) <= set(view.mine) and list(mix) == sorted(mix)
        assert sum(mix.values()) == pytest.approx(1)
        if name != "adaptive":  # which has learnt from the games in another order
            assert [mix.get(card, 0) for card in rules.deck] == pytest.approx(row, abs=1e-6)


def views_of(rules, prizes, bids):
    game = Game(rules, prizes, seats=len(bids))
    for bids_of_round in bids.T:
        yield game.view(0)
        game.play(bids_of_round)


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
        match(spec, "random", Rules(3))
