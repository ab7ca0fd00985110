"""The game with hidden bids in sequence form, from every way to play it out. It shares nothing with the package: no
branch is cut, each seat has its own tree, and the rules are stated again."""

from itertools import permutations

import numpy as np
from scipy import sparse
from scipy.optimize import linprog


def sign(number):
    return (number > 0) - (number < 0)


def payoff(rules, prizes, outcomes):
    lead = pot = 0
    for prize, outcome in zip(prizes, outcomes, strict=True):
        lead += outcome * abs(prize + pot)  # a negative stake goes to the lower bid
        pot = prize + pot if outcome == 0 and rules.ties == "carry" else 0
    return sign(lead) if rules.objective == "win" else lead


class Seat:
    def __init__(self):
        self.sequences = {None: 0}  # (history, showing, bid) -> number
        self.parents = {}  # (history, showing) -> the number of the sequence before

    def last_sequence(self, prizes, bids, outcomes):
        rounds = tuple(zip(prizes, bids, outcomes, strict=True))
        number = 0
        for played, (showing, bid, _) in enumerate(rounds):
            self.parents[rounds[:played], showing] = number
            number = self.sequences.setdefault((rounds[:played], showing, bid), len(self.sequences))
        return number

    def constraints(self):
        """A plan's product with this is 1, 0, 0, ..."""
        rows = {information: row for row, information in enumerate(self.parents, start=1)}
        matrix = sparse.lil_array((len(rows) + 1, len(self.sequences)))
        for sequence, number in self.sequences.items():
            matrix[rows[sequence[:2]] if sequence else 0, number] = 1
        for information, parent in self.parents.items():
            matrix[rows[information], parent] = -1
        return matrix.tocsr(), np.eye(1, len(rows) + 1)[0]

    def plan(self, mix):
        plan = np.ones(len(self.sequences))
        for (history, showing, bid), number in list(self.sequences.items())[1:]:
            plan[number] = plan[self.parents[history, showing]] * mix(history, showing)[bid]
        return plan


class PlainGame:
    def __init__(self, rules):
        deck = tuple(range(1, rules.cards + 1))
        listed = rules.prize_deck or deck
        fixed = {"ascending": sorted(listed), "descending": sorted(listed, reverse=True), "listed": listed}
        deals = sorted(set(permutations(listed))) if rules.order == "random" else [tuple(fixed[rules.order])]
        self.first, self.second = Seat(), Seat()
        cells = []
        for prizes in deals:
            for mine in permutations(deck):
                for theirs in permutations(deck):
                    outcomes = [sign(a - b) for a, b in zip(mine, theirs, strict=True)]
                    row = self.first.last_sequence(prizes, mine, outcomes)
                    column = self.second.last_sequence(prizes, theirs, [-outcome for outcome in outcomes])
                    cells.append((payoff(rules, prizes, outcomes) / len(deals), row, column))
        values, rows, columns = zip(*cells, strict=True)
        self.payoffs = sparse.csr_array((values, (rows, columns)))

    def value(self, my_mix, their_mix):
        return self.first.plan(my_mix) @ self.payoffs @ self.second.plan(their_mix)

    def best_reply_value(self, mix):
        matrix, targets = self.first.constraints()
        gains = self.payoffs @ self.second.plan(mix)
        tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
        return -linprog(-gains, A_eq=matrix, b_eq=targets, options=tight).fun

    def equilibrium(self):
        """The game's value, and the second seat's weight for each (history, showing, bid)."""
        mine, my_targets = self.first.constraints()
        theirs, their_targets = self.second.constraints()
        plan_size, value_count = theirs.shape[1], mine.shape[0]
        found = linprog(
            np.concatenate([np.zeros(plan_size), my_targets]),
            A_ub=sparse.hstack([self.payoffs, -mine.T]),
            b_ub=np.zeros(mine.shape[1]),
            A_eq=sparse.hstack([theirs, sparse.csr_array((theirs.shape[0], value_count))]),
            b_eq=their_targets,
            bounds=[(0, None)] * plan_size + [(None, None)] * value_count,
        )
        return found.fun, {sequence: max(found.x[number], 0) for sequence, number in self.second.sequences.items()}
