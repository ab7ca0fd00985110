from random import Random

import pytest

from gops_solver import FollowedGame, Game, InputError, Rules, record_of


@pytest.mark.parametrize("ties", ["split", "discard", "carry"])
@pytest.mark.parametrize("order", ["random", "descending"])
def test_a_followed_game_agrees_with_the_referee_and_undoes_to_its_start(ties, order):
    rules = Rules(5, ties=ties, order=order)
    chance = Random(1)
    for _ in range(20):
        refereed = Game(rules, seed=chance)
        followed = FollowedGame(rules)
        seen = [followed.position]
        while not refereed.over:
            followed.turn_up(refereed.showing)
            assert followed.position == refereed.view(0).position
            if followed.position != seen[-1]:
                seen.append(followed.position)
            bids = [chance.choice(hand) for hand in refereed.hands]
            refereed.play(bids)
            followed.play(*bids)
            seen.append(followed.position)
        assert followed.record == record_of(refereed, ["you", "them"])
        for position in reversed(seen[:-1]):
            followed.undo()
            assert followed.position == position
        assert followed.record.prizes == ()


def test_a_refused_step_changes_nothing():
    game = FollowedGame(Rules(2, order="ascending"))
    start = game.position
    for step, cause in (
        (game.undo, "nothing to undo"),
        (lambda: game.turn_up(2), "cannot show"),
        (lambda: game.play(1, 3), "not in theirs"),
    ):
        with pytest.raises(InputError, match=cause):
            step()
        assert game.position == start
    game.play(1, 2)
    game.play(2, 1)
    with pytest.raises(InputError, match="is over"):
        game.play(1, 1)
    with pytest.raises(InputError, match="open bids only"):
        FollowedGame(Rules(hidden_bids=True))
