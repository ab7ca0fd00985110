"""The solver as a whole process, from this checkout or from any commit."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import gops_solver as gops
from gops_solver.support.remedies import Command

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Version:
    name: str
    folder: Path
    """It holds the package. Every version runs on this environment's libraries."""

    def start(self, arguments: list[str], cache: Path | str, compiled_in: str | None = None) -> subprocess.Popen[str]:
        """A command, in its cache folder. Its compiled code is kept with the package, unless a folder is given."""
        environment = os.environ | {"PYTHONPATH": str(self.folder), "GOPS_CACHE": str(cache)}
        if compiled_in:
            environment["NUMBA_CACHE_DIR"] = compiled_in
        command = [sys.executable, "-P", "-m", "gops_solver", *arguments]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, cwd=cache, env=environment, stdin=pipe, stdout=pipe, stderr=pipe, text=True)

    def run_script(self, script: Path, cache: Path) -> str:
        """What it prints, when run on this version in an empty folder."""
        environment = os.environ | {"PYTHONPATH": str(self.folder), "GOPS_CACHE": str(cache)}
        with tempfile.TemporaryDirectory() as folder:
            return subprocess.check_output([sys.executable, "-P", script], cwd=folder, env=environment, text=True)

    def solve(self, rules: gops.Rules, cache: Path | str) -> None:
        _, *arguments = Command("solve", rules).as_typed.split()
        with self.start(arguments, cache) as process:
            _, errors = process.communicate()
        if process.returncode:
            sys.exit(f"{self.name} could not solve {rules}:\n{errors}")

    def seconds(self, rules: gops.Rules) -> float:
        """From an empty cache, with start-up and writes."""
        with tempfile.TemporaryDirectory() as cache:
            began = time.perf_counter()
            self.solve(rules, cache)
            return time.perf_counter() - began


CHECKOUT = Version("this checkout", ROOT)


@contextmanager
def checked_out(commit: str) -> Iterator[Version]:
    command = ["git", "-C", ROOT, "archive", "--end-of-options", commit, "gops_solver"]
    archive = subprocess.run(command, capture_output=True)
    if archive.returncode:
        sys.exit(f"Cannot take the package from commit {commit!r}: {archive.stderr.decode(errors='replace').strip()}")
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as package:
            package.extractall(folder, filter="data")
        yield Version(commit, Path(folder))
