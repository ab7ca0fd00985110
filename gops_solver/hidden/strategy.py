"""A mix for every information set, and the making of one from a player."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from gops_solver.game.arrays import Ints, by_card, by_place
from gops_solver.game.cards import Cards, without
from gops_solver.game.prizes import Prizes
from gops_solver.game.rules import Rules, can_show
from gops_solver.game.scoring import OUTCOMES, TIED
from gops_solver.game.views import Views
from gops_solver.hidden import knowledge
from gops_solver.hidden.histories import reached
from gops_solver.hidden.public import NONE, Floats, column
from gops_solver.hidden.size import tree_size
from gops_solver.hidden.tree import FIRST_NODE, START, Tree, tree_of
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.progress import Progress, silent

History = Sequence[tuple[int, int, int]]
"""The prize, my bid and the outcome of each round so far."""


def _checked_hand(rules: Rules, history: History, showing: int) -> Cards:
    """The hand that a history leaves, if it can happen."""
    prizes = rules.prizes
    for number, prize in enumerate([*(prize for prize, _, _ in history), showing], start=1):
        if prize not in can_show(rules, prizes):
            raise InputError(f"Prize {quoted(prize)} cannot show in round {number} of {rules}. Check the history.")
        prizes = without(prizes, prize)
    hand = rules.deck
    known = knowledge.NOTHING
    for number, (_, bid, outcome) in enumerate(history, start=1):
        if bid not in hand:
            raise InputError(f"Card {quoted(bid)} is not in the hand in round {number}. Check the history.")
        if outcome not in OUTCOMES:
            raise InputError(f"{quoted(outcome)} is no outcome. Use 1 for a win, 0 for a tie and -1 for a loss.")
        hand = without(hand, bid)
        known = knowledge.after(known, int(bid), int(outcome))
    if not knowledge.is_possible(known, rules.cards):
        raise InputError("No bids of the other player give these outcomes. Check the history.")
    return hand


@dataclass(frozen=True, eq=False)
class HiddenStrategy:
    """How one player bids with hidden bids. It bids evenly where the game is decided."""

    rules: Rules
    tree: Tree = field(repr=False)
    probabilities: Floats = field(repr=False)
    """By sequence: how often its node makes that bid."""
    exploitability: float | None = None
    """What the best reply gains, where that is known."""
    asked: int = 0
    """At how many information sets a player was asked, to make this."""

    @property
    def information_set_count(self) -> int:
        return tree_size(self.rules).information_sets

    def mix(self, history: History, showing: int) -> dict[int, float]:
        """The probability of each card in the hand."""
        hand = _checked_hand(self.rules, history, showing)
        node = self._node(history, showing)
        if node == NONE:
            return dict.fromkeys(hand, 1 / len(hand))
        return dict(zip(hand, self.probabilities[node : node + len(hand)].tolist(), strict=True))

    def _node(self, history: History, showing: int) -> int:
        hand = self.rules.deck
        prizes = self.rules.prizes
        first_node = FIRST_NODE
        for prize, bid, outcome in history:
            sequence = first_node + can_show(self.rules, prizes).index(prize) * len(hand) + hand.index(bid)
            first_node = int(self.tree.child[sequence, column(outcome)]) if sequence < len(self.tree.child) else NONE
            if first_node == NONE:
                return NONE
            hand = without(hand, bid)
            prizes = without(prizes, prize)
        return first_node + can_show(self.rules, prizes).index(showing) * len(hand)

    def mixes(self, views: Views) -> Floats:
        """A row for each view and a column for each card of the deck. The views are not checked."""
        nodes = self._nodes(views)
        stored = self.probabilities[nodes[:, None] + np.arange(views.hand_size)]
        return by_card(np.where(nodes[:, None] == NONE, 1 / views.hand_size, stored), views.mine, self.rules)

    def _nodes(self, views: Views) -> Ints:
        tree = self.tree
        if len(views.history) >= len(tree.round_start) - 1:
            return np.full(len(views), NONE)
        prizes = [*(played.prize for played in views.history), views.showing]
        bids = [played.bids[0] for played in views.history]
        nodes = np.full(len(views), tree.child[START, column(TIED)], np.int64)
        for number in range(len(prizes)):
            if tree.prize_choices[number] > 1:
                nodes += (nodes != NONE) * _place_of(prizes, number) * (tree.cards - number)
            if number < len(bids):
                sequences = nodes + _place_of(bids, number)
                nodes = (nodes != NONE) * tree.child[sequences, column(views.history[number].outcome)].astype(np.int64)
        return nodes

    def opening(self) -> tuple[Prizes, Floats]:
        """The prizes that can show first, and for each a mix over the deck."""
        return can_show(self.rules, self.rules.prizes), next(self.tree.by_round(self.probabilities)).copy()

    def information_sets(self, reached_only: bool = True) -> Iterator[tuple[Views, Floats]]:
        """Batches with their mixes, round by round. Decided games and the forced last bid are left out."""
        followed = self.probabilities if reached_only else np.ones_like(self.probabilities)
        for views, _ in reached(self.tree, self.rules, followed, each_copy=False):
            yield views, self.mixes(views)


def _place_of(rounds: Sequence[Ints], number: int) -> Ints:
    """For the card of that round: how many of the cards that were left then are lower."""
    card = rounds[number]
    place: Ints = card - 1 - sum(earlier < card for earlier in rounds[:number])
    return place


def strategy_of(mixes: Callable[[Views], Floats], rules: Rules, progress: Progress = silent) -> HiddenStrategy:
    """Ask a bot for its `mixes` wherever its own play comes, and nowhere else."""
    tree = tree_of(rules)
    weights = np.zeros(len(tree.card))
    asked = 0
    for views, sequences in reached(tree, rules, weights):
        progress(int(sequences[0, 0]), len(weights))
        weights[sequences] = by_place(mixes(views), views.mine, rules)
        asked += len(views)
    return HiddenStrategy(rules, tree, tree.normalised(weights), asked=asked)
