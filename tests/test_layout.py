"""The layers of the package, as `pyproject.toml` states them for import-linter."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LINT = "import sys; from importlinter.cli import lint_imports; sys.exit(lint_imports(no_cache=True))"


def lint(checkout):
    return subprocess.run([sys.executable, "-c", LINT], cwd=checkout, capture_output=True, encoding="utf-8")


def test_the_layers_hold():
    done = lint(ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("module", "line", "named"),
    [
        ("game/rules.py", "from gops_solver import cli", "gops_solver.game.rules -> gops_solver.cli"),
        ("support/machine.py", "from ..game import cards", "gops_solver.support.machine -> gops_solver.game.cards"),
        ("game/cards.py", "def later(): from . import rules", "No cycles are allowed in gops_solver.game"),
        ("solver/plan.py", "import gops_solver as gops", "gops_solver.solver.plan -> gops_solver"),
        ("unplaced.py", "", "gops_solver.unplaced"),
    ],
)
def test_a_breach_is_found(module, line, named, tmp_path):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    package = shutil.copytree(ROOT / "gops_solver", tmp_path / "gops_solver", ignore=shutil.ignore_patterns("__py*"))
    with (package / module).open("a") as file:
        file.write(line + "\n")
    done = lint(tmp_path)
    assert done.returncode == 1
    assert named in " ".join(done.stdout.split())
