"""What a user waits for just after an install, when nothing is compiled and nothing is solved."""

import json
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from urllib.request import Request, urlopen

from benchmarks.solving import fastest
from benchmarks.versions import Version

THREE_CARDS = "strategy --mine 2,4,9 --theirs A,4,7 --prizes 5,Q,K --showing K --ties carry"
CARD_GAME = "play --objective win --ties carry --approximate --seed 1"
TWO_HINTS = "hint\n7\nhint\nquit\n"  # the first is from the shipped opening, and the second from the model
SOLVES = "solve --cards 7", "solve --cards 7 --objective win"


def _commands(version: Version, folder: str, commands: tuple[str, ...], typed: str = "") -> float:
    began = time.perf_counter()
    for command in commands:
        with version.start(command.split(), folder, compiled_in=folder) as process:
            _, errors = process.communicate(typed)
        if process.returncode:
            raise RuntimeError(f"{version.name} failed at {command}:\n{errors}")
    return time.perf_counter() - began


def _post(address: str) -> dict[str, str]:
    with urlopen(Request(address, method="POST")) as answer:
        return json.load(answer)


def _first_deal(version: Version, folder: str) -> float:
    """From the moment that the page can be opened, until the first bid of the game that it offers is answered."""
    with version.start(["serve", "--port", "0"], folder, compiled_in=folder) as server:
        try:
            page = re.findall(r"http://\S+/", server.stdout.readline())[0]
            began = time.perf_counter()
            game = _post(f"{page}api/games?opponent=approximate")
            _post(f"{page}api/games/{game['id']}/bids?round=1&card=7")
            return time.perf_counter() - began
        finally:
            server.kill()


WAITS = {
    "a question about three cards": partial(_commands, commands=(THREE_CARDS,)),
    "a Deal on the page, and a bid": _first_deal,
    "two hints in a 13-card game": partial(_commands, commands=(CARD_GAME,), typed=TWO_HINTS),
    "a solve for points and one to win": partial(_commands, commands=SOLVES),
}


def _after_an_install(wait: Callable[[Version, str], float], version: Version) -> float:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        return wait(version, folder)


def run(versions: list[Version], rounds: int) -> dict[str, float]:
    """The first version is the one that the others are held against."""
    figures = {}
    for name, wait in WAITS.items():
        ours, *others = fastest([partial(_after_an_install, wait, version) for version in versions], rounds)
        figures[f"{name} (s)"] = ours
        for version, seconds in zip(versions[1:], others, strict=True):
            figures[f"{name}, {version.name} (s)"] = seconds
            figures[f"{name}, as a share of {version.name}"] = ours / seconds
    return figures
