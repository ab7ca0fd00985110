"""A person at the terminal: what they are shown, and how they are asked for a bid."""

import io
import sys

from rich.table import Table
from rich.text import Text

import gops_solver as gops
from gops_solver import GopsError, InputError, Record, View
from gops_solver.cli.approximation import Adviser, approximate_text
from gops_solver.cli.faces import (
    FACE_DOWN,
    PRIZE_SUIT,
    SUIT_LETTERS,
    SUIT_NAMES,
    SUIT_SIGNS,
    faces,
    negative_stake_text,
    points,
    prize_faces,
    suit_marks,
    transcript,
)
from gops_solver.cli.hidden_bids import show_hint
from gops_solver.cli.output import console, grid, show, worded
from gops_solver.frontend import (
    has_negative_prize,
    parse_card,
    printable,
    prize_name,
    prize_names,
    units_of,
    without,
)

NAME = "you"

_OWN_SUIT = 0
_SPARE_SUIT = 2
_HINT_SECONDS = 30
_LEAST_CHANCE = 0.0005  # a smaller one would show as 0.0%
_BAR_WIDTH = 20
_LONGEST_ECHO = 100
_HELP = "Type a card (such as 7, A or Q), `hint` for the equilibrium's mix, or `quit`."


def forgive_stray_bytes() -> None:
    """Call it before the first `ask`. A stray byte is a typo like any other."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")


def ask(prompt: str) -> str:
    """The answer in capitals. Raises EOFError when the person leaves."""
    if sys.stdin is None:
        raise EOFError
    typed = input(prompt)
    if not sys.stdin.isatty():
        show(typed[:_LONGEST_ECHO])  # nothing else echoes it
    answer = typed.strip().upper()
    if answer in ("QUIT", "EXIT"):
        raise EOFError
    return answer


class Person:
    def __init__(self, names: list[str], adviser: Adviser) -> None:
        """`names` has every player in seat order, the person first."""
        self.names = names
        self._rules = adviser.rules
        self._adviser = adviser
        self._marks = suit_marks()
        forgive_stray_bytes()

    def welcome(self, seed: int) -> None:
        aside = f"; {SUIT_NAMES[_SPARE_SUIT]} are set aside" if len(self.names) == 2 else ""
        show(f"{self._rules}; seed {seed}")
        prizes = "" if self._rules.prize_deck else f" and the prizes are {SUIT_NAMES[PRIZE_SUIT]}{aside}"
        show(f"You hold the {SUIT_NAMES[_OWN_SUIT]}{prizes}.")
        show("All bid at once, the highest bid takes the prize, and each card is used once.")
        if has_negative_prize(self._rules):
            show("But where the prize and any pot add up to less than 0, the lower bid must take them.")
        show(_HELP)

    def bid(self, view: View, so_far: Record) -> int:
        """Ask until the answer is a card in hand. Raises EOFError when the person leaves."""
        self._show_board(view, so_far)
        prize = prize_faces([view.showing], self._rules, self._marks).plain
        if view.pot:
            prize += f" and the pot of {view.pot}"
        if (stake := view.showing + view.pot) < 0:
            show(negative_stake_text(stake))
        while True:
            answer = ask(f"Your bid for {prize}: ")
            if answer in ("HINT", "H"):
                self._hint(view)
                continue
            try:
                card = parse_card(answer.removesuffix(SUIT_SIGNS[_OWN_SUIT]).removesuffix(SUIT_LETTERS[_OWN_SUIT]))
            except InputError:
                show(_HELP)
                continue
            if card in view.mine:
                return card
            hand = prize_names(self._rules, view.mine)
            show(f"You have no {prize_name(self._rules, card)}. Choose from {hand}, or type `quit`.")

    def conclude(self, record: Record) -> None:
        show()
        show(transcript(record, self._marks, for_first_seat=True))
        scores = " to ".join(map(points, sorted(record.scores, reverse=True)))
        show(f"\nGame over: {self._verdict(record)}, {scores}.")

    def _verdict(self, record: Record) -> str:
        scores = [round(score, 2) for score in record.scores]  # thirds of a prize do not add up exactly
        best = [printable(name) for name, score in zip(self.names, scores, strict=True) if score == max(scores)]
        if len(best) > 1:
            return f"{' and '.join(best)} draw"
        return "you win" if best == [NAME] else f"{best[0]} wins"

    def _show_board(self, view: View, so_far: Record) -> None:
        show()
        if view.history:
            show(transcript(so_far, self._marks, for_first_seat=True))
            show()
        console().rule(f"Round {len(view.history) + 1} of {self._rules.cards}", align="left", style="dim")
        board = Table.grid(padding=(0, 2))
        for seat, name in enumerate(self.names):
            score = f"score {points(view.scores[seat])}"
            board.add_row(printable(name), score, self._hand(view, seat))
        to_come = without(view.prizes, view.showing)
        if self._rules.order == "listed":
            to_come = (self._rules.prize_deck or self._rules.prizes)[len(view.history) + 1 :]
        board.add_row("prizes to come", "", prize_faces(to_come, self._rules, self._marks))
        show(board)

    def _hand(self, view: View, seat: int) -> Text | str:
        if seat and view.rules.hidden_bids:
            return " ".join(FACE_DOWN * len(view.mine))
        return faces(view.hands[seat], seat, self._rules, self._marks)

    def _hint(self, view: View) -> None:
        if view.rules.hidden_bids:
            show_hint(view, self._adviser.cache, _HINT_SECONDS)
            return
        if len(view.hands) > 2:
            show("There is no hint with three players: only the game for two is solved.")
            return

        try:
            strategy = self._adviser.strategy(view.position, _HINT_SECONDS)
        except GopsError as error:
            show(f"No hint. {worded(error)}")
            return
        if "mine" not in strategy.indifferent:
            show(self._mix_table(strategy))
        if strategy.verdict:
            show(strategy.verdict)
        if strategy.source == "approximate":
            show(approximate_text(strategy.typical_error, strategy.rules))

    def _mix_table(self, strategy: "gops.Strategy | gops.ApproximateStrategy") -> Table:
        heading = "Approximately" if strategy.source == "approximate" else "Equilibrium"
        table = grid("Bid", heading, "", units_of(self._rules).value_heading)
        table.columns[2].justify = "left"
        for card, share in strategy.mine.items():
            table.add_row(
                faces([card], _OWN_SUIT, self._rules, self._marks),
                f"{share:.1%}" if share >= _LEAST_CHANCE else "-",
                "#" * round(_BAR_WIDTH * share),
                f"{strategy.bid_values[card]:+z.3f}",
            )
        return table
