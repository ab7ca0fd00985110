"""Many games in step, against the referee of one game."""

from itertools import product

import numpy as np
import pytest

import gops_solver as gops

VARIANTS = [
    (gops.Rules(5, objective, ties, order, hidden_bids=seats == 0), seats or 2)
    for (objective, order), ties, seats in product(
        [("points", "random"), ("win", "descending")], ["split", "discard", "carry"], [2, 3, 0]
    )
]


def any_bids(games, seats, chance):
    return [(games.observe(seat).mine * chance.random((len(games), 5))).argmax(axis=1) + 1 for seat in range(seats)]


def cards(row):
    return tuple(np.flatnonzero(row) + 1)


@pytest.mark.parametrize(("rules", "seats"), VARIANTS, ids=str)
def test_every_game_goes_as_the_referee_has_it(rules, seats):
    games = gops.Games(rules, 30, seats, seed=1)
    chance = np.random.default_rng(1)
    rounds = []
    while not games.over:
        batches = [games.observe(seat) for seat in range(seats)]
        rounds.append((batches, games.step(any_bids(games, seats, chance))))
    for row, (prizes, bids) in enumerate(zip(games.prizes, games.bids, strict=True)):
        game = gops.Game(rules, prizes, seats)
        for (batches, gains), bids_of_round in zip(rounds, bids.T, strict=True):
            for seat, batch in enumerate(batches):
                check_alike(batch, row, game.view(seat))
            assert gains[row] == pytest.approx(game.play(bids_of_round))
        assert games.scores[row] == pytest.approx(game.scores)
        margin = round(game.scores[0] - max(game.scores[1:]), 9)
        assert games.payoffs[row, 0] == pytest.approx(margin if rules.objective == "points" else np.sign(margin))


def check_alike(batch, row, view):
    over = len(view.history)
    assert (cards(batch.mine[row]), cards(batch.prizes[row])) == (view.mine, view.prizes)
    assert (batch.showing[row], batch.pot[row]) == (view.showing, view.pot)
    assert (batch.lead[row], *batch.scores[row]) == pytest.approx((view.lead, *view.scores))
    seen = zip(batch.past_prizes[row, :over], batch.past_bids[row], batch.outcomes[row], strict=False)
    assert list(seen) == [(played.prize, played.bids[0], played.outcome) for played in view.history]
    assert not batch.past_prizes[row, over:].any()
    if not view.rules.hidden_bids:
        assert (cards(batch.theirs[row]), tuple(map(cards, batch.hands[row]))) == (view.theirs, view.hands)
        assert list(map(tuple, batch.all_past_bids[row].T[:over])) == [played.bids for played in view.history]


@pytest.mark.parametrize("field", ["theirs", "hands", "all_past_bids", "arrays"])
def test_hidden_bids_are_not_in_a_batch(field):
    with pytest.raises(gops.InputError, match="cannot know"):
        getattr(gops.Games(gops.Rules(3, hidden_bids=True), 2).observe(1), field)


def test_the_deals_are_those_of_a_match_in_any_batch_size():
    rules = gops.Rules(5)
    records = []
    gops.match("lowest", "lowest", rules, games=6, seed=3, luck=False, on_game=records.append)
    games = gops.Games(rules, 2, seed=3)
    deals = []
    for _ in range(3):
        for card in rules.deck:
            games.step([[card] * 2] * 2)
        deals += map(tuple, games.prizes.tolist())
        games.reset()
    assert deals == [record.prizes for record in records] and len(set(deals)) > 3
    assert gops.Game(rules, seed=3).order == deals[0]


def test_every_order_of_the_prizes_is_as_likely():
    games = gops.Games(gops.Rules(3), 60_000, seed=1)
    for card in (1, 2, 3):
        games.step(np.full((2, len(games)), card))
    orders, counts = np.unique(games.prizes, axis=0, return_counts=True)
    assert len(orders) == 6 and abs(counts - 10_000).max() < 400


@pytest.mark.parametrize(
    ("bids", "cause"),
    [
        ([[1, 1]], "shape"),
        ([[1, 1], [1]], "shape"),
        ([[1.0, 1.0], [1.0, 1.0]], "whole numbers"),
        ([[1, 1], [1, 0]], "In game 1, seat 1 bids 0"),
        ([[1, 65], [1, 1]], "In game 1, seat 0 bids 65"),
        ([[2, 1], [1, 1]], "In game 0, seat 0 bids 2, which is not in its hand. Choose from A 3"),
    ],
)
def test_a_refused_round_changes_nothing(bids, cause):
    games = gops.Games(gops.Rules(3), 2, seed=1)
    games.step([[2, 2], [2, 2]])
    games.observe(0).mine[:] = False  # a batch's arrays are its own
    with pytest.raises(gops.InputError, match=cause):
        games.step(bids)
    assert games.observe(0).mine.sum() == 4 and (games.bids[:, :, 1:] == 0).all()


class OwnHand:
    def __call__(self, view):
        if not view.history:
            self.cards = list(view.mine)
        return self.cards.pop()


def test_a_bot_with_notes_of_its_game_is_not_shown_several_in_turn():
    rules = gops.Rules(3)
    with gops.start_players([OwnHand, lambda view: view.mine[0]], rules) as [with_notes, without]:
        several = gops.Games(rules, 2).observe(0)
        assert without.bids(several).tolist() == [1, 1]
        with pytest.raises(gops.InputError, match="one game at a time"):
            with_notes.bids(several)
        assert with_notes.bids(gops.Games(rules, 1).observe(0)).tolist() == [3]


def test_a_policy_of_arrays_can_still_be_called_on_a_batch():
    @gops.batched
    def by_size(batch):
        return batch.mine * batch.rules.deck

    assert by_size(gops.Games(gops.Rules(3), 2).observe(0)).tolist() == [[1, 2, 3]] * 2
