"""`gops play`: a person against one or two players, or at a real table, in the terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, redirect_stdout, suppress
from pathlib import Path
from random import Random
from typing import Annotated

import typer

import gops_solver as gops
from gops_solver import InputError, Rules
from gops_solver.cli import options
from gops_solver.cli.approximation import Adviser, note_if_not_approximated
from gops_solver.cli.follow import Follower, resumed_game
from gops_solver.cli.games import PLAYER_HELP
from gops_solver.cli.output import progress_bar, show, show_json
from gops_solver.cli.person import NAME, Person
from gops_solver.frontend import Option, check_not_input, check_seats, chosen_seed, printable, shell_word


def play(
    opponents: Annotated[
        list[str] | None, typer.Argument(metavar="[PLAYER [PLAYER]]", help=f"{PLAYER_HELP} Default: equilibrium.")
    ] = None,
    games: Annotated[int, typer.Option(help="Games in a row. A learning opponent remembers them.")] = 1,
    follow: Annotated[bool, typer.Option("--follow", help="Follow a game at a real table: advice and score.")] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on following the last game of --records, or correct its rules.")
    ] = False,
    approximate: Annotated[
        bool, typer.Option("--approximate", help="Need no table: approximate hints, and that default opponent.")
    ] = False,
    rules: Rules = Rules(),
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
    from gops_solver.frontend import has_model, player_files

    if approximate and not resume:
        note_if_not_approximated(rules)
    specs = opponents or ["approximate" if approximate and has_model(rules) else "equilibrium"]
    approximate = approximate or "approximate" in specs
    seats = 1 + len(specs)
    seed = chosen_seed(seed)
    path = records or _unused_path()
    if follow or resume:
        if opponents or games != 1:
            raise InputError("A followed game is one game against a person. Leave out PLAYER and --games.")
        game, resumed = resumed_game(records, rules) if resume else (gops.FollowedGame(rules), None)
        _follow(Follower(game, Adviser(game.rules, cache, jobs, approximate), seed), path, resumed, as_json)
        return
    check_seats(seats, rules)
    check_not_input(path, player_files(specs))
    record_file = gops.RecordFile(path)

    played: dict[int, gops.Record] = {}
    with ExitStack() as stack:
        with progress_bar("Solving") as progress:
            starting = gops.start_players(specs, rules, cache, seats=seats, seed=seed, jobs=jobs, progress=progress)
            rivals = stack.enter_context(starting)
        if as_json:
            stack.enter_context(redirect_stdout(sys.stderr))
        adviser = Adviser(rules, cache, jobs, approximate)
        person = Person([NAME, *(rival.name for rival in rivals)], adviser)
        person.welcome(seed)
        deals = Random(seed)
        try:
            for number in range(games):
                rounds = _rounds(gops.Game(rules, seats=seats, seed=deals), person, rivals)
                for so_far in _saved(rounds, record_file):
                    played[number] = so_far
                person.conclude(played[number])
        except (EOFError, KeyboardInterrupt):
            show("\nYou left the game.")

    if as_json:
        listed = [{"scores": record.scores, "finished": record.finished} for record in played.values()]
        show_json({"path": str(path) if played else None, "seed": seed, "players": person.names, "games": listed})
    elif played:
        show(f"Saved in {printable(str(path))}.")
        if seats == 2 and not rules.hidden_bids:
            show(f"See what each bid cost: gops review {_file_and_flags(path, adviser)}")


def _file_and_flags(path: Path, adviser: Adviser) -> str:
    """The end of a command that goes on from this one, as it can be pasted."""
    words = [shell_word(str(path))]
    if adviser.may_approximate:
        words.append("--approximate")
    if adviser.cache:
        words.append(Option("cache", adviser.cache).as_typed)
    return printable(" ".join(words))


def _rounds(game: "gops.Game", person: Person, rivals: "list[gops.StartedPlayer]") -> "Iterator[gops.Record]":
    """Play the game, and give its record after each round."""
    while not game.over:
        their_bids = [rival.bid(game.view(seat)) for seat, rival in enumerate(rivals, 1)]
        my_bid = person.bid(game.view(0), gops.record_of(game, person.names))
        game.play([my_bid, *their_bids])
        yield gops.record_of(game, person.names)


def _saved(rounds: "Iterator[gops.Record]", record_file: "gops.RecordFile") -> "Iterator[gops.Record]":
    """Save after every round, so that even a closed window loses nothing.

    The file would give hidden bids away, so such a game is saved only when it is over or broken off.
    """
    record_file.start_game()
    held_back = None
    try:
        for so_far in rounds:
            if so_far.rules.hidden_bids:
                held_back = so_far
            else:
                record_file.save(so_far)
            yield so_far
    finally:
        if held_back:
            record_file.save(held_back)


def _follow(follower: Follower, path: Path, resumed: "gops.Record | None", as_json: bool) -> None:
    record_file = gops.RecordFile(path)
    if resumed:
        record_file.go_on_with(resumed)
        record_file.save(follower.record)  # its rules may have been corrected
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        with suppress(EOFError, KeyboardInterrupt):
            for so_far in follower.records():
                record_file.save(so_far)
        record = follower.record
        if record.prizes:
            show(f"\nSaved in {printable(str(path))}.")
        if record.finished:
            follower.conclude()
        elif record.prizes:
            show(f"To go on: gops play --resume --records {_file_and_flags(path, follower.adviser)}")
    if as_json:
        listed = [{"scores": record.scores, "finished": record.finished}] if record.prizes else []
        saved = str(path) if listed else None
        show_json({"path": saved, "seed": follower.seed, "players": record.players, "games": listed})


def _unused_path() -> Path:
    stem = time.strftime("gops-%Y%m%d-%H%M%S")
    path = Path(f"{stem}.jsonl")
    number = 1
    while path.exists():
        number += 1
        path = Path(f"{stem}-{number}.jsonl")
    return path
