"""A moment in a two-player game, always seen from the side that holds `mine`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from gops_solver.game import scoring
from gops_solver.game.cards import MAX_CARDS, Cards, as_hand, card_name, card_names, parse_card, parse_cards, without
from gops_solver.game.rules import Rules, can_show, check_rules, has_pot
from gops_solver.support.errors import InputError
from gops_solver.support.quantities import whole_number
from gops_solver.support.remedies import Option, Phrase, RuleOption

MAX_LEAD = 10_000
MAX_POT = scoring.points_in(Rules(MAX_CARDS), Rules(MAX_CARDS).deck)


@dataclass(frozen=True, init=False)
class Position:
    """Both hands, the prizes left (the one showing included), my lead in points, and the pot carried from ties.

    `showing` is None between rounds, before the next prize is turned up.
    """

    mine: Cards
    theirs: Cards
    prizes: Cards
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
            prizes=as_hand(prizes, "prizes"),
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
                f"The {card_name(self.showing)} is showing but is not among the prizes ({card_names(self.prizes)}). "
                "The prizes include the one showing."
            )

    def __str__(self) -> str:
        return self.text(with_lead=self.lead != 0, with_pot=self.pot != 0)

    def text(self, *, with_lead: bool, with_pot: bool) -> str:
        parts = [f"mine {card_names(self.mine)}", f"theirs {card_names(self.theirs)}"]
        parts.append(f"prizes {card_names(self.prizes)}")
        if self.showing:
            parts.append(f"{card_name(self.showing)} showing")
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
    return Position(rules.deck, rules.deck, rules.deck, showing)


def swap_seats(position: Position) -> Position:
    return Position(position.theirs, position.mine, position.prizes, position.showing, -position.lead, position.pot)


def turn_up(position: Position, prize: int) -> Position:
    return Position(position.mine, position.theirs, position.prizes, prize, position.lead, position.pot)


def with_sure_prize(position: Position, rules: Rules) -> Position:
    """Between rounds, turn up the next prize if only one can show."""
    if position.showing is not None:
        return position
    candidates = can_show(rules, position.prizes)
    return turn_up(position, candidates[0]) if len(candidates) == 1 else position


def after_bids(position: Position, rules: Rules, my_bid: int, their_bid: int) -> Position:
    """`Position.after_bids` without its checks, for bids that are known to be legal."""
    assert position.showing is not None
    outcome = scoring.outcome_of(my_bid, their_bid)
    swing, pot = scoring.settle_duel(rules, outcome, position.showing, position.pot)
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
    points_left = scoring.points_in(rules, position.prizes)
    if not scoring.is_decided(rules, points_left, position.lead, position.pot):
        return None
    return int(scoring.payoff(rules, scoring.counted_lead(rules, position.lead)))


def check_position(position: Position, rules: Rules) -> None:
    """Refuse a position that these rules do not allow."""
    highest = max(position.mine[-1:] + position.theirs[-1:] + position.prizes[-1:], default=0)
    if highest > rules.cards:
        raise InputError(
            f"The {card_name(highest)} is not in a deck of {rules.cards} cards.",
            Phrase("Take it out, or use {}.", RuleOption("cards", highest)),
        )
    if abs(position.lead) > MAX_LEAD or not 0 <= position.pot <= MAX_POT:
        raise InputError(f"Give a lead from -{MAX_LEAD} to {MAX_LEAD}, and a pot from 0 to {MAX_POT}.")
    if position.pot and not has_pot(rules):
        raise InputError(
            "There is a pot only when ties carry over.",
            Phrase("Use {}, or leave the pot out.", RuleOption("ties", "carry")),
        )
    if position.showing is not None and position.showing not in (allowed := can_show(rules, position.prizes)):
        raise InputError(
            f"In {rules.order} order the {card_names(allowed)} shows next, not the {card_name(position.showing)}.",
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
        [prize] = set(rules.deck) - set(position.prizes)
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

    position = Position(cards(mine), cards(theirs), cards(prizes), parse_card(showing) if showing else None)
    return with_sure_prize(with_score(position, rules, lead, pot), rules)


def require_showing(position: Position) -> int:
    if position.showing is None:
        raise InputError("A bid is for the prize that is showing, and none is. Say which one with `showing`.")
    return position.showing
