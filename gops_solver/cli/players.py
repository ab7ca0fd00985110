"""`gops players`: the built-in players, a line each."""

from gops_solver.cli.options import JsonOption
from gops_solver.cli.output import note, show, show_json

_OTHERS = """
A PLAYER can also be:
  equilibrium:points, equilibrium:win   for that aim, whatever --objective is (adaptive and approximate too)
  best-response:PLAYER                  the player that gains most against that one
  table.csv                             a probability table, in any data format of `gops export`
  file.py, file.py:name                 your own function or class; `bot` if no name is given
  run:COMMAND                           a program in any language that answers as `gops engine` does"""


def players(as_json: JsonOption = False) -> None:
    """List the built-in players."""
    from gops_solver.frontend import BUILT_INS

    if as_json:
        listed = [
            {"name": name, "summary": entry.summary, "needs_table": entry.needs_table}
            for name, entry in BUILT_INS.items()
        ]
        show_json({"players": listed})
        return
    width = max(map(len, BUILT_INS))
    for name, entry in BUILT_INS.items():
        footnote = " *" if entry.needs_table else ""
        show(f"{name:{width}}  {entry.summary}{footnote}")
    note("\n* Plays from a solved table, in two-player games only.\n" + _OTHERS)
