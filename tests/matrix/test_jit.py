import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import gops_solver
from gops_solver.matrix import jit

PACKAGE = Path(gops_solver.__file__).parent

DOUBLING = """
import sys
import numpy as np
from gops_solver.matrix.jit import kernel

@kernel
def doubled(numbers):
    return 2 * numbers[0]

print(doubled(np.array([3], sys.argv[1])), "compiled" if doubled.stats.cache_misses else "loaded")
"""


@pytest.fixture
def double(tmp_path):
    """Run a small kernel in a process of its own, with its compiled code kept under `tmp_path`."""
    script = tmp_path / "doubling.py"
    script.write_text(DOUBLING)

    def run(kind):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, script, kind], env=environment, text=True).strip()

    return run


def test_damaged_compiled_code_is_compiled_again(run_gops, tmp_path):
    def dry_run():
        return run_gops("solve", "--cards", 3, "--dry-run", env={"NUMBA_CACHE_DIR": str(tmp_path)}).stderr

    assert "Compiling" in dry_run()
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:50])
    assert "Compiling" in dry_run()
    assert "Compiling" not in dry_run()


def test_a_question_about_three_cards_does_not_compile_the_solver(run_gops, tmp_path):
    question = "--mine", "2,4,9", "--theirs", "A,4,7", "--prizes", "5,Q,K", "--showing", "K", "--ties", "carry"
    answer = run_gops("strategy", *question, "--cache", tmp_path / "cache", env={"NUMBA_CACHE_DIR": str(tmp_path)})
    assert "Value +8.912600" in answer.stdout
    compiled_modules = {path.name.partition(".")[0] for path in tmp_path.rglob("*.nbi")}
    assert compiled_modules == {"stakes", "games"}


def test_an_index_that_names_other_code_is_not_believed(double, tmp_path):
    """This is what a disk leaves that fills up after Numba has written its index."""
    double("int64")
    (index,) = tmp_path.rglob("*.nbi")
    (data,) = tmp_path.rglob("*.nbc")
    for_integers = data.read_bytes()
    index.unlink()
    double("float32")
    assert double("float32") == "6.0 loaded"
    data.write_bytes(for_integers)
    assert double("float32") == "6.0 compiled"


@pytest.mark.parametrize(
    ("changed", "matters"),
    [
        ("solver/kernel.py", True),
        ("solver/rounds.py", True),
        ("game/cards.py", True),
        ("game/scoring.py", True),
        ("matrix/lanes.py", True),
        ("walk/kernels.py", False),
    ],
)
def test_code_is_kept_until_its_own_sources_change(changed, matters, tmp_path, monkeypatch):
    def digest_of_copy(name, edit):
        package = tmp_path / name
        shutil.copytree(PACKAGE, package, ignore=shutil.ignore_patterns("__pycache__"))
        with (package / changed).open("a") as file:
            file.write(edit)
        monkeypatch.setattr(jit, "_PACKAGE", package)
        return jit._build_digest(package / "solver/kernel.py")

    assert (digest_of_copy("before", "") != digest_of_copy("after", "CHANGED = 1\n")) == matters


def test_code_is_not_kept_across_an_upgrade_of_numba(monkeypatch):
    before = jit._build_digest(PACKAGE / "solver/kernel.py")
    monkeypatch.setattr(numba, "__version__", "99.0")
    assert jit._build_digest.__wrapped__(PACKAGE / "solver/kernel.py") != before
