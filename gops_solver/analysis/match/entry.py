"""Loading the players of a match or a tournament, where a file that fails to load may only forfeit."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from gops_solver.analysis.loading import load_player
from gops_solver.analysis.match.forfeits import Fault, fault_of, output_with
from gops_solver.analysis.run_settings import RunSettings
from gops_solver.players.folders import OwnFolder
from gops_solver.players.names import named_apart
from gops_solver.players.player import Player
from gops_solver.players.registry import PlayerSpec, named_file
from gops_solver.support.errors import GopsError, InputError
from gops_solver.support.remedies import Option, Phrase


def entered(specs: Sequence[PlayerSpec], settings: RunSettings, seats: int) -> tuple[list[Player], dict[int, Fault]]:
    """A player for each spec, and by their places the faults of those that are only names."""
    players = []
    unloaded = {}
    for place, spec in enumerate(specs):
        try:
            player = load_player(spec, settings.rules, settings.cache, seats=seats, oversight=settings.oversight)
        except GopsError as error:
            file = named_file(spec) if settings.oversight.forfeit else None
            if file is None:
                raise  # also for a misspelt name or path, which is the caller's mistake and not a bot's
            unloaded[place] = fault_of(str(error), output_with(error))
            player = Player(file.player_name, _never_started, path=file.path)
        if isinstance(spec, OwnFolder):
            player = replace(player, name=spec.player_name)
        if settings.oversight.time_limit is not None:
            _check_can_be_stopped(spec, player)
        players.append(player)
    return named_apart(players), unloaded


def _never_started() -> NoReturn:
    raise AssertionError("the pairings of a player that is not loaded are cancelled")


def _check_can_be_stopped(spec: PlayerSpec, player: Player) -> None:
    if player.is_user_code and (callable(spec) or isinstance(spec, Player)):
        raise InputError(
            f"{player.name} plays in this process, where no clock can stop it.",
            Phrase("Name it as file.py:name, or leave {} out.", Option("time_limit")),
        )
