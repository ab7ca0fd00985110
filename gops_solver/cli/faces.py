"""Cards with their suits, a mix in a line, and a game round by round."""

from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text

from gops_solver import Game, Record, Rules
from gops_solver.cli.output import console, grid
from gops_solver.frontend import claims_on, printable, prize_name, prize_names

PRIZE_SUIT = 3
"""The suits before it belong to the seats. With two players the third is set aside."""
SUIT_NAMES = ("spades", "clubs", "hearts", "diamonds")
SUIT_SIGNS = "♠♣♥♦"
SUIT_LETTERS = "SCHD"
FACE_DOWN = "?"

_RED_SUITS = (2, 3)
_LEAST_SHOWN = 0.005  # a smaller share would show as 0%


def suit_marks() -> str:
    """A character for each suit, of those that the terminal can show."""
    return SUIT_LETTERS if console().options.ascii_only else SUIT_SIGNS


def faces(cards: Iterable[int], suit: int, rules: Rules, marks: str) -> Text:
    names = " ".join(prize_name(rules, card) + marks[suit] for card in cards)
    return Text(names, style="red" if suit in _RED_SUITS else "")


def prize_faces(prizes: Iterable[int], rules: Rules, marks: str) -> Text:
    """Only the ordinary prizes are cards of a suit."""
    return Text(prize_names(rules, prizes)) if rules.prize_deck else faces(prizes, PRIZE_SUIT, rules, marks)


def negative_stake_text(stake: int) -> str:
    return f"The stake is {stake}: the lower bid must take it, so the higher bid wins the round."


def points(score: float) -> str:
    return f"{round(score, 2):zg}"


def mix_text(mix: dict[int, float], rules: Rules) -> str:
    """Each card with its percentage, such as `A:41 3:9 K:50`."""
    shown = {prize_name(rules, card): share for card, share in mix.items() if share > _LEAST_SHOWN}
    return " ".join(f"{name}:{100 * share:.0f}" for name, share in shown.items())


def transcript(record: Record, marks: str, *, for_first_seat: bool = False) -> Table:
    """For an onlooker, who sees every bid; or for the first player, who does not see hidden ones."""
    hidden_seats = [1] if for_first_seat and record.rules.hidden_bids else []
    names = [printable(name) for name in record.players]
    table = grid("Round", "Prize", *names, "Result", "Score")
    table.columns[-2].justify = "left"
    game = Game(record.rules, record.prizes, len(names))
    for prize, *bids in zip(record.prizes, *record.bids, strict=True):
        stake = prize + game.pot
        gains = game.play(bids)
        table.add_row(
            str(len(game.history)),
            prize_faces([prize], record.rules, marks),
            *(
                FACE_DOWN if seat in hidden_seats else faces([bid], seat, record.rules, marks)
                for seat, bid in enumerate(bids)
            ),
            _round_result(game, names, claims_on(record.rules, stake, bids), gains),
            " : ".join(map(points, game.scores)),
        )
    return table


def _round_result(game: Game, names: list[str], claims: Sequence[int], gains: tuple[float, ...]) -> str:
    taker = claims.index(max(claims))
    if claims.count(max(claims)) == 1:
        return f"{points(gains[taker])} to {names[taker]}"
    if gains[taker]:
        return f"tie, {points(gains[taker])} each"
    if game.pot:
        return f"tie, pot of {game.pot}{' lost' if game.over else ''}"
    return "tie, to nobody"
