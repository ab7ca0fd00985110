"""The open games. The order of the deck stays here, and the opponent's bid does not exist until the person's does."""

import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from random import SystemRandom
from typing import Any

import gops_solver as gops
from gops_solver.frontend import Bot, Player, decided_text, decided_value, draw
from gops_solver.web import limits
from gops_solver.web.limits import Refusal

_CHANCE = SystemRandom()  # no seed: earlier deals must say nothing of later ones
_PERSON, _OPPONENT = 0, 1  # the seats
_ID_BYTES = 12


@dataclass(frozen=True)
class Opponent:
    """A started bot. It may sit in several games, and learn from one for the next."""

    player: Player
    bot: Bot
    lock: threading.Lock = field(default_factory=threading.Lock)


def written_game(record: gops.Record, position: gops.Position | None) -> dict[str, Any]:
    """The fields that a game played here shares with one that is followed. At the end there is no position."""
    replay = gops.Game(record.rules, record.prizes)
    history = []
    for prize, *bids in zip(record.prizes, *record.bids, strict=True):
        gains = replay.play(bids)
        history.append({"prize": prize, "bids": bids, "gains": gains, "pot": replay.pot})
    result = decided_value(position, record.rules) if position else None
    return {
        "rules": gops.written_rules(record.rules),
        "position": vars(position) if position else None,
        "verdict": decided_text(result) if result else None,
        "scores": record.scores,
        "history": history,
        "record": gops.record_line(record),
    }


class OpenGame:
    def __init__(self, rules: gops.Rules, opponent: Opponent, series: str | None) -> None:
        self.id = secrets.token_urlsafe(_ID_BYTES)
        self.series = series or self.id
        """The id of the first game, which its rematches share."""
        self.rules = rules
        self.opponent = opponent
        self._game = gops.Game(rules, seed=_CHANCE)
        self.document = self._public()
        """What the person may know. It is replaced whole after each round, so reading it needs no lock."""

    def bid(self, round_number: int, card: int) -> None:
        """Naming the round keeps a double click, or a second tab, from bidding for a prize that it has not seen."""
        game = self._game
        opponent = self.opponent
        with opponent.lock:
            if game.over:
                raise Refusal(409, "stale", "The game is over. Start a new one.")
            current = len(game.history) + 1
            if round_number != current:
                raise Refusal(409, "stale", f"The game is in round {current}, not {round_number}. Load it again.")
            theirs = draw(opponent.bot(game.view(_OPPONENT)), _CHANCE.random())
            game.play([card, theirs])
            self.document = self._public()

    def _public(self) -> dict[str, Any]:
        game = self._game
        name = self.opponent.player.name
        record = gops.record_of(game, ["you", name])
        position = None if game.over else game.view(_PERSON).position
        return {"id": self.id, "series": self.series, "opponent": name} | written_game(record, position)


class Games:
    """Past the limit, the game that was left alone longest is forgotten."""

    def __init__(self) -> None:
        self._open: OrderedDict[str, OpenGame] = OrderedDict()

    def start(self, rules: gops.Rules, opponent: Opponent, series: str | None = None) -> OpenGame:
        game = OpenGame(rules, opponent, series)
        self._open[game.id] = game
        if len(self._open) > limits.MAX_GAMES:
            self._open.popitem(last=False)
        return game

    def find(self, game_id: str) -> OpenGame:
        if game_id not in self._open:
            raise Refusal(
                404,
                "no-game",
                f"That game is not open. The server keeps its latest {limits.MAX_GAMES} games until it stops. "
                "Start a new one.",
            )
        self._open.move_to_end(game_id)
        return self._open[game_id]
