"""Sets up `.venv` in the checkout from the locked versions, and runs a command in it. It needs only Python."""

import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOCKED = ROOT / "requirements.lock"
STAMP = VENV / "installed.txt"
OLDEST = (3, 11)


def _recent_python():
    if sys.version_info >= OLDEST:
        return sys.executable
    found = next(filter(None, (shutil.which(f"python3.{minor}") for minor in range(OLDEST[1], 20))), None)
    return found or sys.exit("This needs Python 3.11 or later. Install it, and put it on the PATH.")


def _installed():
    """What the environment was made from, then the extras that it has."""
    return STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else [""]


def _call(command, **options):
    try:
        return subprocess.call(command, **options)
    except KeyboardInterrupt:
        sys.exit(130)


def _install(extras):
    print("Setting up .venv; this happens once.", file=sys.stderr)
    target = f"{ROOT}[{','.join(sorted(extras))}]" if extras else str(ROOT)
    steps = [[PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", LOCKED, "-e", target]]
    if not PYTHON.exists() or not any(PYTHON.parent.glob("pip*")):
        steps.insert(0, [_recent_python(), "-m", "venv", "--clear", VENV])
    for step in steps:
        if _call(step, stdin=subprocess.DEVNULL, stdout=sys.stderr):
            sys.exit("Could not set up .venv: see the message above. Check the network, then run this again.")


def prepare(*extras):
    sources = hashlib.sha256(os.fsencode(ROOT) + LOCKED.read_bytes() + (ROOT / "pyproject.toml").read_bytes())
    with LOCKED.open() as turn:
        if os.name == "posix":  # two first runs at once take turns
            import fcntl

            with suppress(OSError):  # some network disks refuse
                fcntl.flock(turn, fcntl.LOCK_EX)
        made_from, *present = _installed()
        if made_from != sources.hexdigest() or not {*extras} <= {*present}:
            _install({*present, *extras})
            STAMP.write_text(" ".join([sources.hexdigest(), *{*present, *extras}]))
    if not os.environ.get("GOPS_CACHE"):
        os.environ["GOPS_CACHE"] = str(ROOT / "cache")


def become(*arguments):
    """Run the environment's Python in place of this process, so that signals reach it."""
    command = [str(PYTHON), "-P", *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)
    sys.exit(_call(command))


def run_tool(module, *extras):
    """Run one of the checkout's own modules that are not part of the package."""
    prepare(*extras)
    os.environ["PYTHONPATH"] = os.pathsep.join([str(ROOT), str(ROOT / "tests")])
    become("-m", module, *sys.argv[1:])
