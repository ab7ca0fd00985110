"""The names by which the players of one run are told apart."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gops_solver.players.player import Player


def named_apart(players: Sequence[Player]) -> list[Player]:
    """Files of one name get as many of their folders as tell them apart. A name that is still taken gets a number."""
    names: list[str] = []
    for player in players:
        namesakes = [other for other in players if other.name == player.name]
        stem = _with_folders(player, namesakes)
        name = stem
        number = 1
        while name in names:
            number += 1
            name = f"{stem} ({number})"
        names.append(name)
    return [replace(player, name=name) for player, name in zip(players, names, strict=True)]


def _with_folders(player: Player, namesakes: Sequence[Player]) -> str:
    if player.path is None:
        return player.name
    folders = {_folders(other.path) for other in namesakes if other.path}
    if len(folders) == 1:
        return player.name
    depth = 1
    while len({parts[-depth:] for parts in folders}) < len(folders):
        depth += 1
    shown = Path(*_folders(player.path)[-depth:], player.path.name).as_posix()
    own_folder = f"{player.path.parent.name}/"  # a name may have it already
    before, _, after = player.name.removeprefix(own_folder).partition(player.path.name)
    return before + shown + after


def _folders(path: Path) -> tuple[str, ...]:
    return Path(os.path.abspath(path)).parent.parts  # noqa: PTH100 (`resolve` would also follow links)
