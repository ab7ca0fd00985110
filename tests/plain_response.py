"""Best responses and match results as plain recursions over real cards. They share no code with the walk.

A `policy` is a function of (mine, theirs, prizes, showing, lead, pot) that returns a weight for each card.
"""

from collections import Counter
from functools import cache

from plain_solver import drop


def can_show(rules, prizes):
    if rules.order == "listed":
        return [(rules.prize_deck or rules.deck)[-len(prizes)]]
    return {"random": prizes, "ascending": prizes[:1], "descending": prizes[-1:]}[rules.order]


def _mix(policy, *position):
    weights = policy(*position)
    return {card: weight / sum(weights.values()) for card, weight in weights.items() if weight}


def _after(rules, mine, theirs, prizes, lead, pot, showing, bid, reply):
    gain = 0 if bid == reply else abs(showing + pot) * (1 if bid > reply else -1)
    carried = showing + pot if bid == reply and rules.ties == "carry" else 0
    return drop(mine, bid), drop(theirs, reply), drop(prizes, showing), lead + gain, carried


def best_gain(policy, rules):
    @cache
    def value(*state):
        mine, theirs, prizes, lead, pot = state
        if not prizes:
            return lead if rules.objective == "points" else (lead > 0) - (lead < 0)
        total = 0
        for showing in can_show(rules, prizes):
            mix = _mix(policy, theirs, mine, prizes, showing, -lead, pot)
            total += max(sum(p * value(*_after(rules, *state, showing, a, b)) for b, p in mix.items()) for a in mine)
        return total / len(can_show(rules, prizes))

    return value(rules.deck, rules.deck, rules.prizes, 0, 0)


def margins(first, second, rules):
    """The chance of each final margin."""
    states = {(rules.deck, rules.deck, rules.prizes, 0, 0): 1.0}
    for _ in rules.deck:
        following = Counter()
        for state, chance in states.items():
            mine, theirs, prizes, lead, pot = state
            for showing in (shown := can_show(rules, prizes)):
                for a, p in _mix(first, mine, theirs, prizes, showing, lead, pot).items():
                    for b, q in _mix(second, theirs, mine, prizes, showing, -lead, pot).items():
                        following[_after(rules, *state, showing, a, b)] += chance * p * q / len(shown)
        states = following
    found = Counter()
    for state, chance in states.items():
        found[state[3]] += chance
    return found


def by_hand(mine, theirs, prizes, showing, lead, pot):
    return {card: (card * showing) % 3 + (card == mine[0]) for card in mine}


def by_everything(mine, theirs, prizes, showing, lead, pot):
    salt = sum(theirs) + 2 * prizes[0] + 3 * showing + 5 * lead + 4 * pot
    return {card: (salt + card * card) % 7 % 3 + (card == mine[-1]) for card in mine}


def hand_bot(view):
    return by_hand(view.mine, None, None, view.showing, None, None)


def everything_bot(view):
    return by_everything(view.mine, view.theirs, view.prizes, view.showing, view.lead, view.pot)
