"""The exact gradient of a table's exploitability, for games small enough to go through hundreds of times.

The survey is made once, since a table with no zero weights reaches every position. For each table, the way back finds
the best response, and the way forward adds up what each bid of the table costs where that response meets it. As in
`walk/by_hand.py`, the response holds `mine` and the table `theirs`.
"""

import numpy as np

from gops_solver.game.arrays import Floats, held
from gops_solver.game.rules import Rules
from gops_solver.matrix.jit import kernel
from gops_solver.players.tables import PrizeTableBot
from gops_solver.support.progress import silent
from gops_solver.walk.by_hand import HandResponse, survey
from gops_solver.walk.by_hand_kernels import Holding, Indices, Ways, best_bid, can_slide_down, rows_of, value_after

MOST_POSITIONS = 3_000_000
"""That is 9 cards for points, and 7 to win."""


class WholeGame:
    def __init__(self, response: HandResponse) -> None:
        self._response = response

    @classmethod
    def if_small(cls, rules: Rules) -> "WholeGame | None":
        rounds = []
        for now in survey(PrizeTableBot(np.ones((rules.cards, rules.cards)), rules), rules):
            rounds.append(now)
            if sum(each.values for each in rounds) > MOST_POSITIONS:
                return None
        return cls(HandResponse(rounds))

    def gradient(self, weights: Floats) -> Floats:
        """How the table's payoff against its best response grows with the logarithm of each weight."""
        response = self._response
        rounds = [now for now in response.rounds.values() if now.size]
        for now in rounds:
            in_hand = weights * held(now.hands, response.rules)[:, None, :]
            now.mixes = in_hand / in_hand.sum(axis=2, keepdims=True) * now.mixes.any(axis=2, keepdims=True)
        response.work_out(1, silent)

        chances = {hand: np.zeros_like(stored.block) for hand, stored in response.blocks.items()}
        chances[int(rounds[0].hands[0])][:] = 1
        gradient = np.zeros_like(weights)
        for now in rounds[:-1]:  # the last round leaves no choice
            for place, hand in enumerate(now.hands.tolist()):
                if holding := response.holding(now, place):
                    later_chances = tuple([chances[left] for left in now.later_hands(place)])
                    _play(chances[hand], holding, now.ways, rows_of(holding), later_chances, gradient)
        return gradient


@kernel
def _play(
    chances: Floats, holding: Holding, ways: Ways, rows: Indices, later_chances: tuple[Floats, ...], gradient: Floats
) -> None:
    """Add each position's chance to those that it leads to, and its part to the gradient."""
    deck = len(gradient)
    costs = np.empty(deck)
    row = 0
    for mine in holding.hands:
        if can_slide_down(mine, holding.theirs):
            continue
        for prize in range(deck):
            mix = holding.mixes[prize]
            for way in range(ways.starts[prize], ways.starts[prize + 1]):
                chance = chances[row, ways.columns[way]] * ways.chances[way]
                if not chance:
                    continue
                bid = best_bid(holding, ways, rows, way, mine, prize)
                mean_cost = 0.0
                for card in range(deck):
                    costs[card] = 0
                    if mix[card]:
                        column = ways.later[holding.outcomes[card, bid], way]
                        later_chances[card][rows[card, mine ^ (1 << bid)], column] += chance * mix[card]
                        costs[card] = value_after(holding, ways, rows, way, mine, bid, card)
                        mean_cost += mix[card] * costs[card]
                for card in range(deck):
                    gradient[prize, card] += chance * mix[card] * (mean_cost - costs[card])
        row += 1
