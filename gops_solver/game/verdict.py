"""What an answer says beyond its figures. The terminal and the page both show these words."""

from typing import TYPE_CHECKING, Any

from gops_solver.game.position import Position, decided_value
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import LOST, TIED, WON, lead_counts

_AS_GOOD = 1e-7  # over the error of any solved cell
_SURE = 1e-12  # a sure result is stored exactly, so this covers only rounding
_RESULTS = {WON: "won", TIED: "drawn", LOST: "lost"}


def decided_text(result: int) -> str:
    return f"The game is {_RESULTS[result]}, whatever is bid."


def are_alike(rows: Any) -> bool:
    """Whether there are several, and each pays the same as the first against every reply."""
    pairs = (pair for row in rows for pair in zip(row, rows[0], strict=True))
    return len(rows) > 1 and all(abs(cell - first) <= _AS_GOOD for cell, first in pairs)


class Verdict:
    """The part of a position's answer that is the same in floats, in fractions and from a model."""

    if TYPE_CHECKING:  # the answers' own fields
        position: Position
        rules: Rules
        matrix: Any

    @property
    def decided(self) -> bool:
        """When playing to win: whether the lead is out of reach or the last card is left, so that no bid matters."""
        no_choice = len(self.position.mine) == 1
        return lead_counts(self.rules) and (no_choice or decided_value(self.position, self.rules) is not None)

    @property
    def indifferent(self) -> list[str]:
        """The hands, of "mine" and "theirs", in which every card is as good as any other against every reply."""
        sides = {"mine": self.matrix, "theirs": list(zip(*self.matrix, strict=True))}
        return [hand for hand, rows in sides.items() if self.decided or are_alike(rows)]

    @property
    def verdict(self) -> str | None:
        """In words: a result that is sure, and that every card is as good. None if there is neither to say."""
        if self.decided:
            return decided_text(round(self.matrix[0][0]))
        any_card = "mine" in self.indifferent
        sentences = []
        if self._is_sure(WON):
            sentences.append("The game is won with best play.")
        elif self._is_sure(LOST):
            sentences.append("The game is lost against best play.")
            if not any_card:
                sentences.append("The mix makes the most of a slip.")
        if any_card:
            sentences.append("Every card is as good in this round.")
        return " ".join(sentences) or None

    def _is_sure(self, result: int) -> bool:
        """Whether the side that wins has a bid that is sure to, against every reply."""
        bids = self.matrix if result == WON else zip(*self.matrix, strict=True)
        return lead_counts(self.rules) and any(all(result * cell >= 1 - _SURE for cell in bid) for bid in bids)

    def written_verdict(self) -> dict[str, Any]:
        """The JSON fields for all this, and for the lead and pot that the answer is for."""
        return {
            "lead": self.position.lead,
            "pot": self.position.pot,
            "decided": self.decided,
            "indifferent": self.indifferent,
            "verdict": self.verdict,
        }
