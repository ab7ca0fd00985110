"""Noticing games that were played in a fixed order but logged without it, which are graded against the wrong game."""

import logging
import math

from gops_solver.game.record import Record
from gops_solver.support.remedies import Option, Phrase

_LEAST_ODDS = 10**6  # against so many shuffled decks all being in order


class OrderWatch:
    def __init__(self) -> None:
        self._orders = {"ascending", "descending"}
        self._log_odds = 0.0

    def see(self, record: Record) -> None:
        if not self._orders or record.rules.order != "random":
            return
        deck = record.rules.deck
        rounds = len(record.prizes)
        deals = {"ascending": deck[:rounds], "descending": deck[::-1][:rounds]}
        self._orders &= {order for order, prizes in deals.items() if prizes == record.prizes}
        self._log_odds += math.log(math.perm(len(deck), rounds))

    def warn(self) -> None:
        if self._orders and self._log_odds > math.log(_LEAST_ODDS):
            (order,) = self._orders
            template = "The prizes of every game are in {} order, but are taken as shuffled. If they were not, use {}."
            logging.getLogger(__name__).warning(Phrase(template, order, Option("order", order)))
