"""Who is out of a run: a player that cannot be loaded, or that is dropped from several pairings.

Such a player forfeits all its games, also those already played, so that all its opponents gain alike. Pairings end in
any order on several cores. So they are counted in the order of the schedule, and one is passed over if a player was
out by then, whether or not a worker had begun it.
"""

from collections import Counter, deque
from collections.abc import Mapping, Sequence

from gops_solver.analysis.match.forfeits import Fault
from gops_solver.analysis.match.tally import Tally
from gops_solver.analysis.match.workers import Pairing
from gops_solver.analysis.run_settings import RunSettings

MAX_DROPS = 2


class Dropouts:
    def __init__(self, pairings: Sequence[Pairing], unloaded: Mapping[int, Fault]) -> None:
        self._out = set(unloaded)
        self._first_errors = dict(unloaded)
        self._drops: Counter[int] = Counter()
        self._uncounted = deque(pairings)

    def cancels(self, pairing: Pairing) -> bool:
        return not self._out.isdisjoint(pairing)

    def count(self, finished: Mapping[Pairing, Tally]) -> None:
        """Go on through the schedule, up to the first pairing whose result is still needed."""
        while self._uncounted:
            pairing = self._uncounted[0]
            if not self.cancels(pairing):
                if pairing not in finished:
                    return
                self._count_one(pairing, finished[pairing])
            self._uncounted.popleft()

    def walkover(self, pairing: Pairing, settings: RunSettings) -> Tally:
        """The result of a pairing that is cancelled."""
        tally = Tally()
        absent = [player in self._out for player in pairing]
        tally.count_forfeits(settings.rules, absent, range(settings.games))
        for seat, player in enumerate(pairing):
            if absent[seat]:
                tally.conduct[seat].first_error = self._first_errors[player]
                tally.conduct[seat].dropped = True
        return tally

    def _count_one(self, pairing: Pairing, tally: Tally) -> None:
        for seat, conduct in tally.conduct.items():
            player = pairing[seat]
            if conduct.first_error:
                self._first_errors.setdefault(player, conduct.first_error)
            self._drops[player] += conduct.dropped
            if self._drops[player] == MAX_DROPS:
                self._out.add(player)
