"""The best response as a player, and what it gains: exactly where that can be had, and else by a good reply's games."""

import math
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from gops_solver.game import scoring
from gops_solver.game.arrays import Floats, Ints, by_place, card_masks, held
from gops_solver.game.chance import draws_of
from gops_solver.game.rules import Rules
from gops_solver.game.units import units_of
from gops_solver.game.views import Views
from gops_solver.players.player import SINGLE_GAME, Bot, Player
from gops_solver.players.playing import Luck, PlayedRound, blocks, play
from gops_solver.players.reads import Change, equilibrium_reads
from gops_solver.players.registry import BEST_RESPONSE
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress, silent
from gops_solver.support.remedies import Option, Phrase
from gops_solver.support.statistics import Sums, average, sums_in
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.probe import Tablebase
from gops_solver.walk.budget import PATIENT, QUICK
from gops_solver.walk.replies import LearningReply, Reply, bids_by_table, gains_over_value, planned_bids
from gops_solver.walk.response import ExactResponse, exact_response
from gops_solver.walk.study import NotExact, Study

_PILOT_GAMES = 100
_PILOT_SEED = 2**127  # apart from any that a user types
_GAMES_AT_ONCE = 512  # so that progress is reported
_UNIT = 10**9  # gains are added up as whole numbers
_ODDS_OF_A_TAIL = 40  # a 95% interval is too high one time in forty
_WIN_TO_LOSS = 2  # what the payoff falls by


class ReplyBot(Bot):
    games_at_once = _GAMES_AT_ONCE

    def __init__(self, reply: Reply, study: Study) -> None:
        self._reply = reply
        self._study = study
        self.reads = max(study.reads, equilibrium_reads(study.rules))

    def mixes(self, views: Views) -> Floats:
        try:
            return held(card_masks(self._reply(views)), views.rules).astype(float)
        finally:
            self.reads = max(self.reads, self._study.reads)

    def change(self) -> Change:
        return self._study.change()


@dataclass(frozen=True)
class Response:
    reply: Reply
    exact: ExactResponse | None = None
    obstacle: str | None = None
    """Why it is not exact, if that was tried."""


def respond(
    study: Study, cache: CachePath, exact: bool | None, progress: Progress, jobs: int | None = None
) -> Response:
    """With `exact` true it is exact or refused, with false it is not, and with None it is exact if that is quick."""
    obstacle = None
    if exact is not False:
        try:
            found = exact_response(study, PATIENT if exact else QUICK, progress, jobs)
        except NotExact as reason:
            if exact:
                remedy = Phrase("Leave {} out for a sampled bound.", Option("exact"))
                raise InputError(Phrase("No exact result: {}.", reason), remedy) from None
            obstacle = reason.message
        else:
            return Response(partial(_walked_bids, found, study), found)
    return Response(_strongest_reply(study, Tablebase(study.rules, cache), progress), obstacle=obstacle)


def _walked_bids(found: ExactResponse, study: Study, views: Views) -> Ints:
    """It bids by a plan where the walk did not go: in decided games, and against other opponents."""
    cards = found.cards(views)
    if (elsewhere := cards == 0).any():
        cards[elsewhere] = planned_bids(views.take(elsewhere), study)
    return cards


def _strongest_reply(study: Study, tablebase: Tablebase, progress: Progress) -> Reply:
    if not study.can_be_copied and not study.is_steady:  # a question might change the one bot that there is
        return LearningReply(study.rules)
    if study.only_draws:
        with suppress(NotExact):
            return partial(_walked_bids, exact_response(study, QUICK, progress, may_draw=True), study)
    planning = partial(planned_bids, target=study)
    if not tablebase.stored:
        return planning

    def pilot_gain(reply: Reply) -> int:
        return _gains(reply, study, tablebase, _PILOT_SEED, _PILOT_GAMES, lambda done, total: progress(0, 0)).total

    return max(planning, partial(bids_by_table, target=study, tablebase=tablebase), key=pilot_gain)


def sampled_bound(
    reply: Reply, study: Study, tablebase: Tablebase, seed: int, games: int, progress: Progress
) -> tuple[float, tuple[float, float]]:
    """The reply's mean gain and its 95% interval. A stored table takes luck out of both."""

    def within_bounds(gain: float) -> float:
        """The equilibrium is a reply that gains at least 0, so a bound below that says nothing."""
        return min(max(gain, 0.0), units_of(study.rules).ceiling)

    found = average(_gains(reply, study, tablebase, seed, games, progress), _UNIT)
    low = found.low
    if scoring.lead_counts(study.rules) and not tablebase.stored:
        # Winning every game shows no scatter, yet losses of this chance would go unseen one time in forty.
        unseen_losses = math.log(_ODDS_OF_A_TAIL) / games
        low = min(low, found.mean - _WIN_TO_LOSS * unseen_losses)
    return within_bounds(found.mean), (within_bounds(low), within_bounds(found.high))


def _gains(reply: Reply, study: Study, tablebase: Tablebase, seed: int, games: int, progress: Progress) -> Sums:
    """A player in which anything changes is played by an untouched copy, in order. So the mean is true whatever the
    reply makes of its own questions."""
    streams = draws_of(seed, ["reply", "player"])

    def against(opponent: Bot) -> Iterator[Sums]:
        bots = [ReplyBot(reply, study), opponent]
        for block in blocks(range(games), bots):
            gains = _block_gains(
                bots, Luck.of(study.rules, seed, streams, block), tablebase, block.start, games, progress
            )
            yield sums_in(gains, _UNIT)
            progress(block.stop, games)

    if study.is_steady:
        sums = sum(against(study), Sums())
        if not study.change():
            return sums
    if study.only_draws:  # the order of its games cannot matter while it keeps nothing, and in step they are quicker
        with study.untouched_copy(streams[1]) as copy:
            copy.watch()
            copy.games_at_once = _GAMES_AT_ONCE
            sums = sum(against(copy), Sums())
            if copy.change() in Change.DRAWS:
                return sums
    with study.untouched_copy(streams[1]) as copy:
        return sum(against(copy), Sums())


def _block_gains(
    bots: list[Bot], luck: Luck, tablebase: Tablebase, done: int, games: int, progress: Progress
) -> Floats:
    """A figure for each game that has the same mean as the reply's payoff, with what luck can be taken out."""
    rules = luck.rules
    has_table = tablebase.stored
    gains = np.zeros(luck.prizes.shape[1])

    def add_round(played: PlayedRound) -> None:
        views = played.games
        if has_table:
            theirs = by_place(played.mixes[1], views.theirs, rules)
            mine = by_place(played.mixes[0], views.mine, rules)
            gains[:] += (mine * gains_over_value(tablebase.equilibria(views.positions), theirs)).sum(axis=1)
        else:
            outcomes = scoring.outcome_of(played.bids[0][:, None], np.array(rules.deck))
            gains[:] += abs(views.stake) * (outcomes * played.mixes[1]).sum(axis=1)

    ends = play(bots, luck, add_round, after_single=lambda: progress(done, games))
    if scoring.lead_counts(rules) and not has_table:  # swings do not add up to such a payoff
        return scoring.payoff(rules, ends.lead).astype(float)
    return gains


def responder_to(target: Player, rules: Rules, cache: CachePath) -> Player:
    responder = _Responder(target, rules, cache)
    return Player(
        BEST_RESPONSE + target.name,
        responder.start,
        responder.prepare,
        learns=True,  # one process works it out, and plays all its games
        is_users=target.is_users,
        path=target.path,
        seconds_a_game=max(SINGLE_GAME, target.seconds_a_game),
    )


class _Responder:
    """It is worked out once. The studied copy of its target, which may have a process, is open only while it plays."""

    def __init__(self, target: Player, rules: Rules, cache: CachePath) -> None:
        self._target = target
        self._rules = rules
        self._cache = cache
        self._worked_out: tuple[Reply, Study] | None = None
        self._playing = 0
        self._lock = threading.RLock()

    def prepare(self, jobs: int | None, progress: Progress) -> tuple[Reply, Study]:
        with self._lock:
            if self._worked_out is None:
                self._target.prepare(jobs, progress)
                with Study(self._target, self._rules) as study:
                    self._worked_out = respond(study, self._cache, None, progress, jobs).reply, study
            return self._worked_out

    def start(self, name: str, seed: str) -> Bot:
        with self._lock:
            reply, study = self.prepare(None, silent)
            if not self._playing:
                study.reopen()
            self._playing += 1
        bot = ReplyBot(LearningReply(self._rules) if isinstance(reply, LearningReply) else reply, study)
        bot.close = partial(self._stop, study)  # type: ignore[method-assign]
        return bot

    def _stop(self, study: Study) -> None:
        with self._lock:
            self._playing -= 1
            if not self._playing:
                study.close()
