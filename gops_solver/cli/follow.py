"""`gops play --follow`: advice and score for a game at a real table."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from random import Random
from typing import get_args

import gops_solver as gops
from gops_solver import GopsError, InputError, NotSolved, Record, Rules, can_show
from gops_solver.cli.approximation import Adviser
from gops_solver.cli.faces import mix_text, negative_stake_text, points, suit_marks, transcript
from gops_solver.cli.output import console, show, worded
from gops_solver.cli.person import ask, forgive_stray_bytes
from gops_solver.cli.review import show_review
from gops_solver.frontend import (
    PLAYERS,
    Cards,
    Option,
    Phrase,
    Ties,
    draw,
    first_quick_round,
    has_model,
    parse_card,
    parse_prize,
    prize_name,
    prize_names,
    require_showing,
    with_offer,
)

_WAIT_SECONDS = 5  # the other player is waiting too
_HELP = (
    "Type a card (such as 7, A or Q), `undo` or `quit`. For your bid, `draw` takes a card from the mix.\n"
    "`ties carry`, `ties split` or `ties discard` corrects the tie rule."
)
_NO_MIX = "There is no mix to draw from here. Type a card."
_DRAW = "DRAW", "D"
_TIE_RULES: dict[str, Ties] = {f"TIES {ties.upper()}": ties for ties in get_args(Ties)}


class _Undo(Exception):
    """The person wants to take back what they typed last."""


class _NewTieRule(Exception):
    """The person has corrected the tie rule, so the score and the advice must be shown again."""


def resumed_game(path: Path | None, given: Rules) -> "tuple[gops.FollowedGame, Record]":
    """The last game of a file, with its record as the file has it. A rule that is not the default corrects it."""
    if path is None:
        raise InputError("--resume goes on with the last game of a file. Name that file with --records.")
    record = gops.read_records(path)[-1]
    corrections = {rule: value for rule, value in vars(given).items() if value != getattr(Rules, rule)}
    rules = replace(record.rules, **corrections)
    if record.players != PLAYERS or (record.finished and rules == record.rules):
        raise InputError(f"The last game of {path} is no followed game that was broken off. Leave out --resume.")
    if rules.cards != record.rules.cards:
        raise InputError(f"The last game of {path} is one of {record.rules}. Leave out --cards and --prize-deck.")
    game = gops.FollowedGame(record.rules)
    for prize, my_bid, their_bid in zip(record.prizes, *record.bids, strict=True):
        game.turn_up(prize)
        game.play(my_bid, their_bid)
    game.correct(rules)
    return game, record


def _no_table_text(rules: Rules, cache: Path | None) -> Phrase:
    from gops_solver.frontend import command_for_whole_table

    when = "No table yet: advice begins in round {} at the latest. After {} it comes in every round."
    advice = Phrase(when, first_quick_round(rules), command_for_whole_table(rules, cache))
    return with_offer(advice, Option("approximate", True)) if has_model(rules) else advice


class Follower:
    def __init__(self, game: "gops.FollowedGame", adviser: Adviser, seed: int) -> None:
        self.seed = seed
        self._game = game
        self.adviser = adviser
        self._chance = Random(seed)
        self._no_table_text = lru_cache(_no_table_text)  # a large game takes seconds to estimate
        forgive_stray_bytes()

    @property
    def record(self) -> Record:
        return self._game.record

    def records(self) -> Iterator[Record]:
        """Follow the game to its end, and give its record whenever that changes. Leaving raises EOFError."""
        game = self._game
        show(f"Following a game of {game.rules}.\n{_HELP}")
        self._show_score()
        while not game.record.finished:
            before = game.record
            try:
                self._step()
            except _Undo:
                self._undo()
            except _NewTieRule:
                show(f"It is now a game of {game.rules}.")
            if game.record != before:
                yield game.record
                self._show_score()

    def conclude(self) -> None:
        record = self._game.record
        show()
        show(transcript(record, suit_marks()))
        show()
        adviser = self.adviser
        review = partial(gops.review, record, adviser.cache, approximate=adviser.may_approximate, jobs=adviser.jobs)
        try:
            found = review(max_seconds=_WAIT_SECONDS)
        except NotSolved:
            from_round = first_quick_round(record.rules)
            show(f"With no table, the review begins in round {from_round}.")
            found = review(from_round=from_round)
        show_review(found)

    def _step(self) -> None:
        """Ask for the next prize, or for the bids on the one that shows."""
        game = self._game
        position = game.position
        if position.showing is None:
            game.turn_up(self._card("Prize showing: ", can_show(game.rules, position.prizes), parse=parse_prize))
            return
        if position.stake < 0:
            show(negative_stake_text(position.stake))
        elif require_showing(position) < 0 < position.stake:
            show(f"With the pot the stake is {position.stake}, so the higher bid takes it.")
        game.play(*self._bids(self._advice()))

    def _bids(self, mix: dict[int, float] | None) -> tuple[int, int]:
        position = self._game.position
        prize = prize_name(self._game.rules, require_showing(position))
        while True:
            my_bid = self._card(f"Your bid for the {prize}: ", position.mine, mix)
            try:
                return my_bid, self._card("Their bid: ", position.theirs)
            except _Undo:
                continue

    def _undo(self) -> None:
        game = self._game
        rounds_over = len(game.record.prizes)
        try:
            game.undo()
        except InputError as error:
            show(worded(error))
            return
        same_round = len(game.record.prizes) == rounds_over
        show("The prize is taken back." if same_round else f"Both bids of round {rounds_over} are taken back.")

    def _show_score(self) -> None:
        game = self._game
        if game.record.finished:
            return
        mine, theirs = map(points, game.record.scores)
        pot = f", pot {game.position.pot}" if game.position.pot else ""
        show()
        title = f"Round {len(game.record.prizes) + 1} of {game.rules.cards}: you {mine}, they {theirs}{pot}"
        console().rule(title, align="left", style="dim")

    def _advice(self) -> dict[int, float] | None:
        """Show the equilibrium's mix, or why there is none."""
        try:
            strategy = self.adviser.strategy(self._game.position, _WAIT_SECONDS)
        except NotSolved:
            show(self._no_table_text(self._game.rules, self.adviser.cache))
            return None
        except GopsError as error:
            show(f"No advice. {worded(error)}")
            return None
        kind = "approximate mix" if strategy.source == "approximate" else "mix"
        if "mine" not in strategy.indifferent:
            show(f"The {kind}, in percent: {mix_text(strategy.mine, self._game.rules)}")
        if strategy.verdict:
            show(strategy.verdict)
        return strategy.mine

    def _answer(self, prompt: str) -> str:
        """One that is neither `undo` nor a tie rule."""
        answer = ask(prompt)
        if answer in ("UNDO", "U"):
            raise _Undo
        if ties := _TIE_RULES.get(" ".join(answer.lstrip("-").split())):
            self._game.correct(replace(self._game.rules, ties=ties))
            self.adviser = replace(self.adviser, rules=self._game.rules)
            raise _NewTieRule
        return answer

    def _card(
        self, prompt: str, choices: Cards, mix: dict[int, float] | None = None, parse: Callable[[str], int] = parse_card
    ) -> int:
        rules = self._game.rules
        while True:
            answer = self._answer(prompt)
            if answer in _DRAW and mix:
                card = draw(mix, self._chance.random())
                show(f"Bid the {prize_name(rules, card)}.")
                return card
            try:
                card = parse(answer)
            except InputError:
                show(_NO_MIX if answer in _DRAW else _HELP)
                continue
            if card in choices:
                return card
            show(
                f"The {prize_name(rules, card)} is not left. Choose from {prize_names(rules, choices)}, or type `undo`."
            )
