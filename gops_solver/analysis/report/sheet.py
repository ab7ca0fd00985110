"""Measuring a player for its sheet. A part that cannot be had is left out, with the reason."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from gops_solver.analysis.exploit.exploit import MIN_GAMES, QUICK_SOLVE_SECONDS, Exploit, exploit
from gops_solver.analysis.export.average import BidCounter, Bids
from gops_solver.analysis.loading import best_response
from gops_solver.analysis.matches.forfeits import Fault
from gops_solver.analysis.matches.match import MatchResult, match_result
from gops_solver.analysis.matches.series import play_pair
from gops_solver.analysis.report.losses import Losses, Pricer, bad_cards_of, losses_of
from gops_solver.analysis.run_settings import RunSettings
from gops_solver.approximate.asking import approximating
from gops_solver.game.arrays import Floats
from gops_solver.game.chance import draws_of
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules, has_pot
from gops_solver.game.scoring import lead_counts
from gops_solver.game.views import Views
from gops_solver.players.player import Player
from gops_solver.players.playing import Luck, OnRound, PlayedRound, play
from gops_solver.players.reads import Change
from gops_solver.players.registry import built_ins_for, load_built_in
from gops_solver.players.solved import SolvedBot, solved_strategy
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress, part_of
from gops_solver.support.statistics import Average, negated
from gops_solver.tablebase.approximated import has_model
from gops_solver.tablebase.probe import Tablebase
from gops_solver.walk.study import Study

_PLAIN_PLAYERS = "random", "matching", "one-above", "counting"

_STEPS = 4
_ERRORS_AN_INTERVAL = 3.92  # the width of a 95% interval, in standard errors
_WATCHED_GAMES = 16
_FEWEST_PRICED_GAMES = 30
_FEWEST_GAMES = 2  # for an interval
_WHERE = "The prizes and rounds where it loses"
_NO_PRICES = (
    "With hidden bids no single bid has a price: what it loses depends on how the player bids with the hands that it "
    "might have had."
)


@dataclass
class Measures:
    """All that a player's sheet shows. Gains and costs are by the game, in the unit of `rules.objective`."""

    rules: Rules
    player: str
    games: int
    seed: int
    results: list[MatchResult] = field(default_factory=list)
    """Against some plain players, the equilibrium and the reply, each with the player in the first seat."""
    exploit: Exploit | None = None
    bad_cards: Average | None = None
    """What the equilibrium takes from it, knowing nothing about it."""
    bids: Bids | None = None
    """Against `random`."""
    equilibrium_bids: Bids | None = None
    """In its games against the player."""
    losses: Losses | None = None
    keeps_notes: bool = False
    """If so, an example's mix is its answer in that game, which it may have drawn."""
    is_approximate: bool = False
    """Whether the shipped approximation stood in for the equilibrium."""
    typical_error: float | None = None
    """In the round where it is largest, the approximation's mean error of what a bid is worth."""
    lost_game: Record | None = None
    """Of the games that the reply won, the one with the median margin."""
    first_error: Fault | None = None
    left_out: dict[str, str] = field(default_factory=dict)
    """What could not be measured, and why."""

    @property
    def predictable(self) -> Average | None:
        """What a reply that knows the player gains beyond `bad_cards`. It is a lower bound if `exploit` is one."""
        if not (self.exploit and self.bad_cards):
            return None
        gain = self.exploit.exploitability
        low, high = self.exploit.interval or (gain, gain)
        more = gain - self.bad_cards.mean
        doubt = self.bad_cards.high - self.bad_cards.mean
        below = math.hypot(gain - low, doubt)
        above = math.hypot(high - gain, doubt)
        return _not_negative(Average(more, (below + above) / _ERRORS_AN_INTERVAL, more - below, more + above))


def plain_players(rules: Rules) -> list[str]:
    return [name for name in _PLAIN_PLAYERS if name in built_ins_for(rules)]


def measure(player: Player, report: Measures, settings: RunSettings, jobs: int | None, progress: Progress) -> None:
    """Fill in `report`."""
    _Trial(player, report, settings, jobs).run(progress)


class _Trial:
    def __init__(self, player: Player, report: Measures, settings: RunSettings, jobs: int | None) -> None:
        self._player = player
        self._report = report
        self._settings = settings
        self._rules = settings.rules
        self._jobs = jobs
        self._tablebase: Tablebase | None = None
        self._priced_games = settings.games
        self._change = Change.DRAWS  # until it is known not to

    def run(self, progress: Progress) -> None:
        report = self._report
        step = partial(part_of, _never_back(progress), parts=_STEPS)
        against_equilibrium = against_reply = None
        self._player.prepare(self._jobs, step(0))
        with self._or_leave_out("The other figures", InputError if self._settings.limits.forfeit else ()):
            self._meet_plain_players(step(0))
        if report.left_out:
            return

        equilibrium = None
        with self._or_leave_out("The equilibrium, and the prices of its bids"):
            equilibrium = self._equilibrium(step(1))
        if equilibrium:
            against_equilibrium = self._meet_equilibrium(equilibrium, step(1))

        with self._or_leave_out("Its exploitability, and the reply's games"):
            report.exploit = self._exploit(step(2))
        if report.exploit:
            with self._or_leave_out("The reply's games"):
                against_reply = self._meet_reply(step(3))

        if against_equilibrium:
            report.typical_error = against_equilibrium.typical_error or None
            may_draw = Change.DRAWS in self._change
            report.keeps_notes = Change.NOTES in self._change
            ask_again = self._ask_again if may_draw and not report.keeps_notes else None  # a copy would lack its notes
            with self._or_leave_out(_WHERE):
                report.losses = losses_of(self._rules, against_equilibrium, against_reply, ask_again, may_draw)
        if self._rules.hidden_bids:
            report.left_out[_WHERE] = _NO_PRICES

    @contextmanager
    def _or_leave_out(self, what: str, errors: type[InputError] | tuple[()] = InputError) -> Iterator[None]:
        try:
            yield
        except errors as error:
            self._report.left_out[what] = error.message

    def _meet_plain_players(self, progress: Progress) -> None:
        names = plain_players(self._rules)
        counter = BidCounter(self._rules, seats=(0,))
        for number, name in enumerate(names):
            onlookers = [counter] if name == "random" else []
            opponent = load_built_in(name, self._rules)
            result = self._meet(opponent, self._settings.games, onlookers, part_of(progress, number, len(names)))
            if result.players[0].dropped:
                raise InputError("It kept failing, and was dropped. Mend the error, and try again.")
        self._report.bids = counter.bids() if counter.games >= _FEWEST_GAMES else None

    def _equilibrium(self, progress: Progress) -> Player:
        """From a table that is stored or takes only seconds, and else from the shipped approximation."""
        rules = self._rules
        cache = self._settings.cache
        if rules.hidden_bids:
            solved_strategy(rules, cache, self._jobs, progress, QUICK_SOLVE_SECONDS)
            return load_built_in("equilibrium", rules, cache)
        tablebase = approximating(rules, cache, jobs=self._jobs, progress=lambda done, total: progress(0, 1))
        is_approximate = has_model(rules) and not tablebase.stored
        if is_approximate:
            # Each game's ending is solved anew, and a pot or a lead that counts makes that several times as slow.
            halvings = 1 + has_pot(rules) + lead_counts(rules)
            self._priced_games = max(self._priced_games // 2**halvings, _FEWEST_PRICED_GAMES)
        else:
            tablebase.sources.way_to_games(2 * self._priced_games, rules.cards, QUICK_SOLVE_SECONDS).solve()
        self._tablebase = tablebase
        self._report.is_approximate = is_approximate
        return Player("approximate" if is_approximate else "equilibrium", lambda name, seed: SolvedBot(tablebase))

    def _meet_equilibrium(self, equilibrium: Player, progress: Progress) -> Pricer | None:
        counter = BidCounter(self._rules, seats=(1,))
        pricer = self._pricer()
        result = self._meet(equilibrium, self._priced_games, [counter, *filter(None, [pricer])], progress)
        if counter.games < _FEWEST_GAMES:
            self._report.left_out["The prices of its bids"] = "It finished too few games against the equilibrium."
            return None
        self._report.equilibrium_bids = counter.bids()
        if pricer:
            self._report.bad_cards = bad_cards_of(pricer)
        elif not result.players[0].forfeits:
            self._report.bad_cards = _not_negative(negated(result.players[0].payoff))
        return pricer

    def _exploit(self, progress: Progress) -> Exploit:
        rules = self._rules
        seed = self._settings.seed
        with Study(self._player, rules) as study:
            if study.can_be_copied:  # or else these questions might change the one bot that is then graded
                luck = Luck.of(rules, seed, draws_of(seed, ["player", "random"]), range(_WATCHED_GAMES))
                play([study, load_built_in("random", rules).start()], luck)
                self._change = study.change()
        games = max(self._games_for_a_reply, MIN_GAMES)
        cache = self._settings.cache
        return exploit(
            self._player, rules, cache, games=games, seed=seed, decisions=0, jobs=self._jobs, progress=progress
        )

    @property
    def _games_for_a_reply(self) -> int:
        """A reply may ask the player a hundred times a game, and must lead one that keeps notes to each position."""
        return self._settings.games // (4 if Change.NOTES in self._change else 2)

    def _ask_again(self, views: Views) -> Floats:
        with Study(self._player, self._rules) as study:
            return study.mixes(views)

    def _meet_reply(self, progress: Progress) -> Pricer | None:
        reply = best_response(self._player, self._rules, self._settings.cache)
        reply.prepare(self._jobs, lambda done, total: progress(0, 1))
        pricer = self._pricer()
        records: list[Record] = []
        opponent = replace(reply, name="the reply", is_users=False)  # its faults are the player's, and end this part
        games = min(self._priced_games, max(self._games_for_a_reply // 2, _FEWEST_PRICED_GAMES))
        self._meet(opponent, games, [pricer] if pricer else [], progress, records)
        lost = [record for record in records if record.finished and _margin(record) < 0]
        self._report.lost_game = sorted(lost, key=_margin)[len(lost) // 2] if lost else None
        return pricer if pricer and pricer.games >= _FEWEST_GAMES else None

    def _pricer(self) -> Pricer | None:
        return Pricer(self._tablebase) if self._tablebase and self._rules.cards > 1 else None

    def _meet(
        self,
        opponent: Player,
        games: int,
        onlookers: Sequence[OnRound],
        progress: Progress,
        records: list[Record] | None = None,
    ) -> MatchResult:
        def on_round(played: PlayedRound) -> None:
            for onlooker in onlookers:
                onlooker(played)

        settings = replace(self._settings, games=games)
        tally = play_pair(
            self._player,
            opponent,
            settings,
            progress,
            on_round=on_round,
            paced_by=[SolvedBot(self._tablebase)] if self._tablebase else [],
            on_game=None if records is None else records.append,
        )
        result = match_result([self._player.name, opponent.name], settings, tally)
        self._report.results.append(result)
        self._report.first_error = self._report.first_error or result.players[0].first_error
        return result


def _not_negative(sampled: Average) -> Average:
    """Nobody gains on the equilibrium, and no reply does better than the best, whatever a sample says."""
    return Average(max(sampled.mean, 0.0), sampled.stderr, max(sampled.low, 0.0), max(sampled.high, 0.0))


def _never_back(progress: Progress) -> Progress:
    """A step may have several pieces of work, each counted from 0."""
    furthest = 0.0

    def report(done: float, total: float) -> None:
        nonlocal furthest
        furthest = max(furthest, done)
        progress(furthest, total)

    return report


def _margin(record: Record) -> float:
    return record.scores[0] - record.scores[1]
