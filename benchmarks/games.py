"""Games a second on one core, at 13 cards with the table stored."""

import json
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

import gops_solver as gops

if TYPE_CHECKING:  # this file also runs as a script, under another commit's package
    from benchmarks.versions import Version

BOT = "def bot(view):\n    return min(view.mine, key=lambda card: abs(card - view.showing - 1))\n"
PAIRINGS = [
    ("matching", "random"),
    ("counting", "saving"),
    ("hunneyman", "tuned"),
    ("equilibrium", "random"),
    ("adaptive", "random"),
    ("bot.py", "random"),
    ("bot.py", "equilibrium"),
]
_LEAST_SECONDS = 1.5


def _seconds(first: str, second: str, games: int) -> float:
    """Where a player consults the table, the games are adjusted for luck."""
    luck = None if {first, second} & {"equilibrium", "adaptive"} else False
    began = time.perf_counter()
    gops.match(first, second, games=games, seed=games, jobs=1, luck=luck)
    return time.perf_counter() - began


def _rate(first: str, second: str) -> float:
    _seconds(first, second, 50)  # imports and compiled code are not play
    games = 1000
    while (seconds := _seconds(first, second, games)) < _LEAST_SECONDS:
        games *= 3
    return games / seconds


def run(versions: "list[Version]", cache: Path) -> dict[str, float]:
    """The first version is the one that the others are held against."""
    ours, *others = (json.loads(version.run_script(Path(__file__), cache)) for version in versions)
    figures = {}
    for pairing, rate in ours.items():
        figures[f"{pairing}, games/s"] = rate
        for version, rates in zip(versions[1:], others, strict=True):
            figures[f"{pairing}, times as fast as {version.name}"] = rate / rates[pairing]
    return figures


if __name__ == "__main__":
    Path("bot.py").write_text(BOT, encoding="utf-8")
    json.dump({f"{first} v {second}": _rate(first, second) for first, second in PAIRINGS}, sys.stdout)
