"""A moment in a two-player game, always seen from the side that holds `mine`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from gops_solver.game import scoring
from gops_solver.game.cards import MAX_CARDS, Cards, as_hand, card_name, parse_cards, without
from gops_solver.game.prizes import MAX_PRIZE, Prizes, as_prizes, not_among
from gops_solver.game.rules import (
    Rules,
    can_show,
    check_rules,
    has_pot,
    prize_name,
    prize_names,
    typed_prize,
    typed_prizes,
)
from gops_solver.support.errors import InputError
from gops_solver.support.quantities import whole_number
from gops_solver.support.remedies import Option, Phrase, RuleOption

MAX_LEAD = MAX_CARDS * MAX_PRIZE
_ORDINARY_POT = sum(Rules(MAX_CARDS).prizes)


@dataclass(frozen=True, init=False)
class Position:
    """Both hands, the prizes left (the one showing included), my lead in points, and the pot carried from ties.

    `showing` is None between rounds, before the next prize is turned up.
    """

    mine: Cards
    theirs: Cards
    prizes: Prizes
    showing: int | None
    lead: int
    pot: int

    def __init__(
        self,
        mine: Iterable[int],
        theirs: Iterable[int],
        prizes: Iterable[int],
        showing: int | None = None,
        lead: int = 0,
        pot: int = 0,
    ) -> None:
        vars(self).update(  # the class is frozen
            mine=as_hand(mine, "mine"),
            theirs=as_hand(theirs, "theirs"),
            prizes=tuple(sorted(as_prizes(prizes, "prizes"))),
            showing=None if showing is None else whole_number(showing, "The prize showing"),
            lead=whole_number(lead, "The lead"),
            pot=whole_number(pot, "The pot"),
        )
        if not len(self.mine) == len(self.theirs) == len(self.prizes):
            raise InputError(
                f"Mine has {len(self.mine)} cards, theirs {len(self.theirs)} and the prizes {len(self.prizes)}. "
                "Give equally many of each; the prizes include the one showing."
            )
        if self.showing is not None and self.showing not in self.prizes:
            raise InputError(
                f"The {self.showing} is showing but is not among the prizes ({' '.join(map(str, self.prizes))}). "
                "The prizes include the one showing."
            )

    def __str__(self) -> str:
        are_cards = self.prizes and not not_among(self.prizes, Rules(MAX_CARDS).prizes)
        rules = Rules(prize_deck=None if are_cards else self.prizes or None)
        return self.text(rules, with_lead=self.lead != 0, with_pot=self.pot != 0)

    @property
    def stake(self) -> int:
        """The prize showing plus the pot."""
        return require_showing(self) + self.pot

    def text(self, rules: Rules, *, with_lead: bool, with_pot: bool) -> str:
        parts = [f"mine {prize_names(rules, self.mine)}", f"theirs {prize_names(rules, self.theirs)}"]
        parts.append(f"prizes {prize_names(rules, self.prizes)}")
        if self.showing is not None:
            parts.append(f"{prize_name(rules, self.showing)} showing")
        if with_lead:
            parts.append(f"lead {self.lead}")
        if with_pot:
            parts.append(f"pot {self.pot}")
        return ", ".join(parts)

    def turn_up(self, prize: int) -> "Position":
        """The same position with that prize showing."""
        return turn_up(self, prize)

    def after_bids(self, rules: Rules, my_bid: int, their_bid: int) -> "Position":
        """The position when this round is over, and the next prize is not yet showing."""
        check_rules(rules)
        check_position(self, rules)
        require_showing(self)
        return after_bids(self, rules, _held(my_bid, self.mine, "mine"), _held(their_bid, self.theirs, "theirs"))


def _held(bid: int, hand: Cards, whose: str) -> int:
    bid = whole_number(bid, "A bid")
    if bid not in hand:
        raise InputError(f"The {card_name(bid)} is not in {whose}. Bid a card from that hand.")
    return bid


def first_position(rules: Rules, showing: int | None = None) -> Position:
    return Position(rules.deck, rules.deck, rules.prizes, showing)


def turn_up(position: Position, prize: int) -> Position:
    return Position(position.mine, position.theirs, position.prizes, prize, position.lead, position.pot)


def with_sure_prize(position: Position, rules: Rules) -> Position:
    """Between rounds, turn up the next prize if only one can show."""
    if position.showing is not None:
        return position
    candidates = can_show(rules, position.prizes)
    return turn_up(position, candidates[0]) if len(set(candidates)) == 1 else position


def after_bids(position: Position, rules: Rules, my_bid: int, their_bid: int) -> Position:
    """`Position.after_bids` without its checks, for bids that are known to be legal."""
    assert position.showing is not None
    outcome = scoring.outcome_of(my_bid, their_bid)
    swing, pot = scoring.settle_duel(rules, outcome, position.stake)
    return Position(
        mine=without(position.mine, my_bid),
        theirs=without(position.theirs, their_bid),
        prizes=without(position.prizes, position.showing),
        lead=position.lead + swing,
        pot=pot,
    )


def with_counted_lead(position: Position, rules: Rules) -> Position:
    """With a lead of 0 where it does not count, so that positions which are played alike are equal."""
    lead = scoring.counted_lead(rules, position.lead)
    return position if lead == position.lead else replace(position, lead=lead)


def decided_value(position: Position, rules: Rules) -> int | None:
    """The value of a position whose payoff no bid can change, or else None. Like any value, it omits banked points."""
    if not scoring.is_decided(rules, scoring.points_in_play(position.prizes, position.pot), position.lead):
        return None
    return int(scoring.payoff(rules, scoring.counted_lead(rules, position.lead)))


@lru_cache(maxsize=16)
def possible_pots(rules: Rules) -> range:
    """Wide enough for a handicap in a small deck."""
    negative = sum(prize for prize in rules.prizes if prize < 0)
    lowest = min(negative, -_ORDINARY_POT) if negative else 0
    return range(lowest, max(sum(rules.prizes) - negative, _ORDINARY_POT) + 1)


def check_in_deck(cards: Iterable[int], rules: Rules) -> None:
    if (highest := max(cards, default=0)) > rules.cards:
        more_cards = Phrase("Take it out, or use {}.", RuleOption("cards", highest))
        remedy = more_cards if rules.prize_deck is None and highest <= MAX_CARDS else "Take it out."
        raise InputError(f"The {card_name(highest)} is not in a deck of {rules.cards} cards.", remedy)


def check_prizes(prizes: Prizes, rules: Rules) -> None:
    """Refuse a prize that the deck lacks, or has fewer of."""
    if not (extra := not_among(prizes, rules.prizes)):
        return
    prize = max(extra)
    if rules.prize_deck is None and rules.cards < prize <= MAX_CARDS:
        check_in_deck([prize], rules)
    name = prize_name(rules, prize)
    times = rules.prizes.count(prize)
    fault = f"The prize {name} comes more than {'once' if times == 1 else f'{times} times'}"
    raise InputError(
        f"{fault if times else f'There is no prize {name}'}: the deck has {prize_names(rules, rules.prizes)}.",
        Phrase("Correct it, or give the game's prizes as {}.", RuleOption("prize_deck")),
    )


def check_position(position: Position, rules: Rules) -> None:
    """Refuse a position that these rules do not allow."""
    check_in_deck(position.mine[-1:] + position.theirs[-1:], rules)
    check_prizes(position.prizes, rules)
    pots = possible_pots(rules)
    if abs(position.lead) > MAX_LEAD or position.pot not in pots:
        raise InputError(f"Give a lead from -{MAX_LEAD} to {MAX_LEAD}, and a pot from {pots[0]} to {pots[-1]}.")
    if position.pot and not has_pot(rules):
        raise InputError(
            "There is a pot only when ties carry over.",
            Phrase("Use {}, or leave the pot out.", RuleOption("ties", "carry")),
        )
    if position.showing is not None and position.showing not in (allowed := can_show(rules, position.prizes)):
        raise InputError(
            f"In {rules.order} order the {prize_names(rules, allowed)} shows next, "
            f"not the {prize_name(rules, position.showing)}.",
            Phrase("Change the prize showing, or use {}.", RuleOption("order", "random")),
        )


class LeadNeeded(InputError):
    """The best play depends on a lead that was not given, and that the cards do not tell."""


def cards_tell_the_score(position: Position, rules: Rules) -> bool:
    """They do until the second round is over. After that, the same cards can be left by many games."""
    return rules.cards - len(position.prizes) <= 1


def with_score(position: Position, rules: Rules, lead: int | None = None, pot: int | None = None) -> Position:
    """These cards, checked, with the lead and pot that are given, or else with those that the cards tell.

    Where the cards do not tell, no pot means that there is none, and playing to win needs a lead.
    """
    check_position(replace(position, lead=lead or 0, pot=pot or 0), rules)
    told = first_position(rules)
    rounds_played = rules.cards - len(position.prizes)
    if rounds_played == 1:
        [my_bid] = set(rules.deck) - set(position.mine)
        [their_bid] = set(rules.deck) - set(position.theirs)
        [prize] = not_among(rules.prizes, position.prizes)
        told = after_bids(turn_up(told, prize), rules, my_bid, their_bid)
    if lead is None and scoring.lead_counts(rules) and not cards_tell_the_score(position, rules):
        raise LeadNeeded(
            f"Playing to win depends on the score, and after {rounds_played} rounds the cards do not tell it.",
            Phrase("Give {}: my score less theirs.", Option("lead"), page="Enter your lead: your score less theirs."),
        )
    return replace(position, lead=told.lead if lead is None else lead, pot=told.pot if pot is None else pot)


def parse_position(
    rules: Rules = Rules(),
    *,
    mine: str | None = None,
    theirs: str | None = None,
    prizes: str | None = None,
    showing: str | None = None,
    lead: int | None = None,
    pot: int | None = None,
) -> Position:
    """A position as `gops strategy` takes it, with cards typed like "A,5,K" or "2-7".

    A set that is left out is the full deck, and a prize that must show does. After one round the cards tell the lead
    and the pot. Later, playing to win needs a `lead`.
    """
    check_rules(rules)

    def cards(text: str | None) -> Cards:
        return rules.deck if text is None else parse_cards(text)

    left = rules.prizes if prizes is None else typed_prizes(rules, prizes)
    position = Position(cards(mine), cards(theirs), left, typed_prize(rules, showing) if showing else None)
    return with_sure_prize(with_score(position, rules, lead, pot), rules)


def require_showing(position: Position) -> int:
    if position.showing is None:
        raise InputError("A bid is for the prize that is showing, and none is. Say which one with `showing`.")
    return position.showing
