"""`gops play`: a person against one or two players, in the terminal."""

import os
import shlex
import subprocess
import sys
import time
from contextlib import nullcontext, redirect_stdout
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from gops_solver.cli import options
from gops_solver.cli.games import PLAYER_HELP, solve_missing
from gops_solver.cli.output import printable, show, show_json
from gops_solver.files import check_not_input
from gops_solver.formats.records.appending import RecordFile
from gops_solver.game.chance import deal
from gops_solver.game.record import Record, record_of
from gops_solver.game.referee import Game, check_seats
from gops_solver.game.rules import Rules


def play(
    opponents: Annotated[
        list[str] | None, typer.Argument(metavar="[PLAYER [PLAYER]]", help=f"{PLAYER_HELP} Default: equilibrium.")
    ] = None,
    games: Annotated[int, typer.Option(help="Games in a row. A learning opponent remembers them.")] = 1,
    cards: options.CardsOption = 13,
    objective: options.ObjectiveOption = "points",
    ties: options.TiesOption = "split",
    order: options.OrderOption = "random",
    records: Annotated[
        Path | None,
        typer.Option(
            "--records", "--record", metavar="FILE", help="The file to add to. Default: a new gops-DATE.jsonl."
        ),
    ] = None,
    seed: options.SeedOption = None,
    jobs: options.JobsOption = None,
    cache: options.CacheOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play a game yourself. Type a card to bid it, `hint` for the equilibrium's mix, or `quit`."""
    from gops_solver.analysis.loading import load_player
    from gops_solver.analysis.run_settings import checked_settings
    from gops_solver.cli.seat import Seat
    from gops_solver.game.chance import chance_for_deals, chance_for_draws
    from gops_solver.players.names import named_apart
    from gops_solver.players.player import draw, mix_of
    from gops_solver.players.registry import player_files
    from gops_solver.players.seating import seated

    rules, specs = Rules(cards, objective, ties, order), opponents or ["equilibrium"]
    settings, seats, path = checked_settings(rules, games, seed, cache), 1 + len(specs), records or _unused_path()
    check_seats(seats)
    check_not_input(path, player_files(specs))
    record_file = RecordFile(path)
    players = named_apart([load_player(spec, rules, cache, seats=seats) for spec in specs])
    solve_missing(players, cache, jobs=jobs)

    names = ["you", *(player.name for player in players)]
    person, played = Seat(names, rules, cache), list[Record]()
    deals, draws = chance_for_deals(settings.seed), chance_for_draws(settings.seed)
    with seated(players, settings.seed) as started, redirect_stdout(sys.stderr) if as_json else nullcontext():
        person.welcome(settings.seed)
        bots = [(seat, started[seat - 1], player.name) for seat, player in enumerate(players, 1)]
        try:
            for _ in range(games):
                game, earlier = Game(rules, deal(rules, deals), seats), played
                record_file.start_game()
                while not game.over:
                    theirs = [draw(mix_of(bot, game.view(seat), name), draws) for seat, bot, name in bots]
                    game.play([person.bid(game.view(0), record_of(game, names)), *theirs])
                    played = [*earlier, record_of(game, names)]
                    record_file.save(played[-1])  # after every round, so that even a closed window loses nothing
                person.conclude(played[-1])
        except (EOFError, KeyboardInterrupt):
            show("\nYou left the game.")
    if as_json:
        listed = [{"scores": record.scores, "finished": record.finished} for record in played]
        show_json({"path": str(path) if played else None, "seed": settings.seed, "players": names, "games": listed})
    elif played:
        show(f"Saved in {printable(str(path))}.")
        if seats == 2:
            show(f"See what each bid cost: gops review {printable(_as_argument(path))}")


def _as_argument(path: Path) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))


def _unused_path() -> Path:
    stem = time.strftime("gops-%Y%m%d-%H%M%S")
    paths = (Path(f"{stem}-{number}.jsonl" if number > 1 else f"{stem}.jsonl") for number in count(1))
    return next(path for path in paths if not path.exists())
