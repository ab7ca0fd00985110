"""The names by which the players of one run are told apart, and the random numbers that go by them."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gops_solver.game.chance import draws_of
from gops_solver.players.player import Player


def numbered(players: Sequence[Player]) -> list[Player]:
    """A player that has the name and the folder of an earlier one gets a number."""
    seen: Counter[tuple[str, tuple[str, ...]]] = Counter()
    renamed = []
    for player in players:
        name = player.name
        while seen[name, _folders(player)]:
            seen[player.name, _folders(player)] += 1
            name = f"{player.name} ({seen[player.name, _folders(player)]})"
        seen[name, _folders(player)] = 1
        renamed.append(replace(player, name=name))
    return renamed


def named_apart(players: Sequence[Player]) -> list[Player]:
    """After `numbered`, files of one name get as many of their folders as tell them apart."""
    players = numbered(players)
    namesakes = [[other for other in players if other.name == player.name] for player in players]
    return [_with_folders(player, _depth_that_differs(alike)) for player, alike in zip(players, namesakes, strict=True)]


def with_own_folder(player: Player) -> Player:
    return _with_folders(player, depth=1)


def streams_for(players: Sequence[Player], seed: int) -> list[str]:
    """Each one's stream of draws. It goes by the names that they have among themselves, whoever else is in the run."""
    return draws_of(seed, [player.name for player in named_apart(players)])


def _depth_that_differs(namesakes: Sequence[Player]) -> int:
    folders = {_folders(player) for player in namesakes}
    if len(folders) == 1:
        return 0
    depth = 1
    while len({parts[-depth:] for parts in folders}) < len(folders):
        depth += 1
    return depth


def _with_folders(player: Player, depth: int) -> Player:
    if player.path is None or not depth:
        return player
    shown = Path(*_folders(player)[-depth:], player.path.name).as_posix()
    own_folder = f"{player.path.parent.name}/"  # a name may have it already
    before, _, after = player.name.removeprefix(own_folder).partition(player.path.name)
    return replace(player, name=before + shown + after)


def _folders(player: Player) -> tuple[str, ...]:
    # `resolve` would also follow links.
    return Path(os.path.abspath(player.path)).parent.parts if player.path else ()  # noqa: PTH100
