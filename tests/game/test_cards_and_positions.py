import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gops_solver import InputError, Position, Rules, parse_cards
from gops_solver.frontend import parse_size
from gops_solver.game.position import check_position
from gops_solver.game.scoring import settle, settle_duel


@pytest.mark.parametrize(
    "text", ["1,5,13", "A,5,K", "a 5 k", " A; 5 ,k, ", "ace 05 King", "1\u00a05\t13", "\uff11,5,13"]
)
def test_cards_as_people_type_them(text):
    assert parse_cards(text) == (1, 5, 13)


def test_ranges():
    assert parse_cards("2-4, 10 – q") == (2, 3, 4, 10, 11, 12)
    assert parse_cards("3-a") == (3, 2, 1)


@pytest.mark.parametrize("text", ["0", "17", "-3", "2-", "1.5", "x", "1-2-3", "1," * 600])
def test_what_is_not_a_card(text):
    with pytest.raises(InputError):
        parse_cards(text)


@given(st.text() | st.text("0123456789aAjqK-, ;"))
def test_any_text_gives_cards_or_a_printable_error(text):
    try:
        assert all(1 <= card <= 16 for card in parse_cards(text))
    except InputError as error:
        assert str(error).isprintable()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Position([1, 2], [1], [1, 2], 1), "equally many"),
        (lambda: Position([1, 1], [1, 2], [1, 2], 1), "more than once"),
        (lambda: Position([1], [1], [1], 2), "not among the prizes"),
        (lambda: Position("12", [1, 2], [1, 2]), "list of card numbers"),
        (lambda: Position([1.5], [1], [1]), "whole number"),
        (lambda: check_position(Position([1], [1], [1], pot=-1), Rules()), "pot from 0"),
        (lambda: Rules(0), "from 1 to 16"),
        (lambda: Rules(40), "from 1 to 16"),
        (lambda: Rules(ties="keep"), "split, discard, carry"),
        (lambda: check_position(Position([9], [1], [1]), Rules(5)), "cards=9"),
        (lambda: check_position(Position([1], [1], [1], pot=2), Rules()), "ties='carry'"),
        (lambda: check_position(Position([1, 2], [1, 2], [1, 2], 2), Rules(order="ascending")), "shows next"),
        (lambda: parse_size("8"), "with a unit"),
    ],
)
def test_impossible_input(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_numpy_numbers_make_the_same_position():
    assert Position(np.array([2, 1]), {1, 2}, range(1, 3), np.int8(2)) == Position([1, 2], [1, 2], [1, 2], 2)


@pytest.mark.parametrize("ties", ["split", "discard", "carry"])
@pytest.mark.parametrize("won", [-1, 0, 1])
def test_the_solver_and_the_referee_settle_a_round_alike(ties, won):
    rules, pot = Rules(ties=ties), 4 * (ties == "carry")
    (mine, theirs), left = settle(rules, [5 + won, 5], 7 + pot)
    assert (mine - theirs, left) == settle_duel(rules, won, 7 + pot)


def test_sizes():
    assert [parse_size(text) for text in ("8GB", "500 mb", "1.5GiB", "2g")] == [
        8 * 10**9,
        5 * 10**8,
        3 * 2**29,
        2 * 10**9,
    ]
