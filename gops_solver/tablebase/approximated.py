"""What needs no table: the end of a game, and the early rounds that the shipped approximation covers.

It is known here so that a refusal to solve can offer it.
"""

from dataclasses import replace
from functools import lru_cache

from gops_solver.game import scoring
from gops_solver.game.cards import Cards
from gops_solver.game.position import Position
from gops_solver.game.prizes import Prizes, not_among
from gops_solver.game.rules import Rules, differ_in_size_at_most, solved_as
from gops_solver.game.scoring import lead_counts
from gops_solver.support.errors import NotSolved
from gops_solver.support.remedies import Option, Phrase

MODELS = {
    "points-13": Rules(),
    "points-13-carry": Rules(ties="carry"),
    "win-13": Rules(objective="win"),
    "win-13-carry": Rules.named("gops"),
    "geier": Rules.named("geier"),
}
"""The game that each was trained for. One for the ordinary prizes serves smaller decks too."""

LARGEST_ENDING = 8
"""In cards a hand. A model answers for larger hands, and these are solved."""

LEAVING_IT_OUT = Phrase("leave {} out", Option("approximate"), python="ask `Tablebase.strategy`")

_QUICK_ENDGAME = 7  # cards a hand: such a position is solved at once

Outcomes = tuple[int, ...]


def first_quick_round(rules: Rules) -> int:
    """From this round on, every position is answered at once."""
    return max(rules.cards - _QUICK_ENDGAME + 1, 1)


@lru_cache(maxsize=16)
def model_name(rules: Rules) -> str | None:
    for name, trained_for in MODELS.items():
        if differ_in_size_at_most(solved_as(rules), trained_for) and LARGEST_ENDING < rules.cards <= trained_for.cards:
            return name
    return None


def has_model(rules: Rules) -> bool:
    return model_name(rules) is not None


def no_model_text(rules: Rules) -> str:
    return (
        f"No approximation is shipped for {rules}. There is one for 9 to 13 cards with the ordinary prizes, and for "
        "Hols der Geier to win with ties carried, each with open bids and in random order."
    )


def check_approximable(rules: Rules, hand_size: int) -> None:
    """Other prizes with no model are refused, since whoever asks for an approximation wants no long solve."""
    if rules.prize_deck and hand_size > LARGEST_ENDING and not has_model(rules):
        raise NotSolved(no_model_text(rules), Phrase("Play by those rules, or {} to solve these.", LEAVING_IT_OUT))


def is_modelled(position: Position, rules: Rules) -> bool:
    """A model has seen only positions that a game from the first round comes to."""
    return _is_early(position, rules) and nearest_real(position, rules) == position


def why_unreal(position: Position, rules: Rules) -> str | None:
    """For an early position of an approximated game that no real game comes to. Nothing for any other."""
    nearest = nearest_real(position, rules) if _is_early(position, rules) else position
    if nearest == position:
        return None
    stakes = [f"a lead of {nearest.lead}"] if lead_counts(rules) else []
    if nearest.pot or position.pot:
        stakes.append(f"a pot of {nearest.pot}")
    return (
        "No real game comes to this lead and pot with these cards, so nothing approximates it. "
        f"The nearest has {' and '.join(stakes)}."
    )


def _is_early(position: Position, rules: Rules) -> bool:
    return has_model(rules) and len(position.prizes) > LARGEST_ENDING


def with_offer(remedy: str, way_to_ask: object) -> Phrase:
    offer = "{0} Or use {1}, which needs no table and is close, but not exact."
    return Phrase(offer, remedy, way_to_ask, page="{0}")


def nearest_real(position: Position, rules: Rules) -> Position:
    """The same cards, with the closest lead and pot that a game comes to.

    Pairs of bids can be made in any order and for any prizes, so the hands settle only how many rounds can have been
    won, tied and lost.
    """
    prizes = _gone(position.prizes, rules.prizes)
    tallies = _tallies(_gone(position.mine, rules.deck), _gone(position.theirs, rules.deck))
    reached = {stakes for outcomes in tallies for stakes in _leads_and_pots(rules, prizes, outcomes)}
    counted = scoring.counted_lead(rules, position.lead)
    _, lead, pot = min((abs(lead - counted) + abs(pot - position.pot), lead, pot) for lead, pot in reached)
    return replace(position, lead=position.lead - counted + lead, pot=pot)


def _gone(left: tuple[int, ...], deck: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(not_among(deck, left))


def _without(items: tuple[int, ...], place: int) -> tuple[int, ...]:
    return items[:place] + items[place + 1 :]


@lru_cache(maxsize=2**12)
def _tallies(my_bids: Cards, their_bids: Cards) -> set[Outcomes]:
    """The outcomes, sorted, of each way to pair these bids."""
    if not my_bids:
        return {()}
    return {
        tuple(sorted((*earlier, scoring.outcome_of(my_bids[0], reply))))
        for place, reply in enumerate(their_bids)
        for earlier in _tallies(my_bids[1:], _without(their_bids, place))
    }


@lru_cache(maxsize=2**14)
def _leads_and_pots(rules: Rules, prizes: Prizes, outcomes: Outcomes) -> set[tuple[int, int]]:
    """What rounds with these prizes and outcomes can leave, both in any order. Only the lead that counts is told."""
    if not prizes:
        return {(0, 0)}
    reached = set()
    for place, prize in enumerate(prizes):
        for outcome in set(outcomes):
            earlier = _without(prizes, place), _without(outcomes, outcomes.index(outcome))
            for lead, pot in _leads_and_pots(rules, *earlier):
                swing, next_pot = scoring.settle_duel(rules, outcome, prize + pot)
                reached.add((lead + scoring.counted_lead(rules, swing), next_pot))
    return reached
