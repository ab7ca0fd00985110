"""A random log in any stated layout gives its games. A damaged one gives the same games, or a refusal."""

from contextlib import suppress
from random import Random

import pytest

import gops_solver as gops

SPELLINGS = {
    "prize": ["prize", "Prize Card", "showing"],
    "bid1": ["bid1", "P1 bid", "mine"],
    "bid2": ["bid2", "P2 bid", "theirs"],
    "game": ["game", "Game ID"],
    "ties": ["ties", "tie_rule"],
}
CARDS = "prize", "bid1", "bid2"


def random_games(chance, order="random"):
    """Enough games to show their order, with a first round that is tied and so shows the tie rule."""
    rules = gops.Rules(chance.randint(4, 7), ties=chance.choice(["split", "discard", "carry"]), order=order)
    games = []
    for number in range(6):
        mine, theirs = (chance.sample(rules.deck, rules.cards) for _ in range(2))
        if number == 0:
            theirs = [mine[0], *mine[2:], mine[1]]
        names = chance.sample(["Ann", "Zoë", "#1 fan", "Total"], 2)
        games.append(gops.Record(rules, names, gops.Game(rules, seed=chance).order, (mine, theirs)))
    return games


def rows_of(games, layout):
    """Each row as a dict by role, with all that a log can say."""
    rows = []
    for number, record in enumerate(games):
        about = dict(zip(("player1", "player2"), record.players, strict=True))
        about |= {"game": f"#{number}b", "ties": record.rules.ties, "order": record.rules.order}
        cards = dict(zip(CARDS, (record.prizes, *record.bids), strict=True))
        if layout == "rounds":
            game = gops.Game(record.rules, record.prizes)
            for at, bids in enumerate(zip(*record.bids, strict=True)):
                row = about | {"round": at + 1, "pot": game.pot} | {role: [cards[role][at]] for role in CARDS}
                game.play(bids)
                rows.append(row | {"score1": game.scores[0], "score2": game.scores[1]})
            continue
        if layout == "wide":
            cards = {f"{role}_{at}": [card] for role in CARDS for at, card in enumerate(cards[role], 1)}
        scores = {"score1": record.scores[0], "score2": record.scores[1]}
        rows.append(about | scores | {role: list(listed) for role, listed in cards.items()})
    return rows


def saved(rows, chance):
    roles = chance.sample(list(rows[0]), len(rows[0]))
    suit = chance.choice(["", "S", "♦"])
    lines = [[chance.choice(SPELLINGS.get(role, [role])) for role in roles]]
    for row in rows:
        cells = (row[role] for role in roles)
        lines.append(
            [" ".join(f"{card}{suit}" for card in cell) if type(cell) is list else str(cell) for cell in cells]
        )
    separator = chance.choice(",;\t|")
    return "\r\n".join(map(separator.join, lines)).encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))


def without(*roles):
    return lambda rows, chance: [{role: row[role] for role in row if role not in roles} for row in rows]


def renamed(**headings):
    return lambda rows, chance: [{headings.get(role, role): row[role] for role in row} for row in rows]


def from_zero(rows, chance):
    return [{role: [c - 1 for c in cell] if type(cell) is list else cell for role, cell in row.items()} for row in rows]


def one_wrong_number(rows, chance):
    row = chance.choice(rows)
    role = chance.choice([role for role in row if role.startswith(("score", "pot", "round", "bid", "prize"))])
    row[role] = [row[role][0] + 1, *row[role][1:]] if type(row[role]) is list else row[role] + 1
    return rows


DAMAGES = [
    without("ties"),
    without("ties", "score1", "score2"),
    without("ties", "score1", "score2", "pot"),
    without("order"),
    without("game", "round"),
    renamed(player1="white", player2="black"),
    renamed(player1="player0", player2="player1"),
    renamed(bid1="x", bid2="y"),
    renamed(ties="draws", order="deal"),
    from_zero,
    one_wrong_number,
]


@pytest.mark.parametrize("layout", ["rounds", "lists", "wide"])
def test_a_random_log_gives_its_games_or_if_damaged_perhaps_a_refusal(layout):
    chance = Random(layout)
    for damage in DAMAGES * 4:
        games = random_games(chance, chance.choice(["random", "ascending", "descending"]))
        rows = without("ties" * chance.randint(0, 1), "order" * chance.randint(0, 1))(rows_of(games, layout), chance)
        if layout == "rounds" and chance.random() < 0.5:
            rows.sort(key=lambda row: row["round"])
        stated = {} if "order" in rows[0] else {"order": games[0].rules.order}
        assert gops.GameFile(saved(rows, chance), **stated).records() == games
        with suppress(gops.InputError):
            assert gops.GameFile(saved(damage(rows, chance), chance)).records() == games
