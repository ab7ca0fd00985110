"""Install the package as users do, each way in a clean environment outside the checkout, and run it there."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

ROOT = Path(__file__).parents[1]
WAYS = "wheel", "git", "read-only", "lowest", "newest", "platforms"
UV = sys.executable, "-m", "uv"
OLDEST_PYTHON = "3.11"
PLATFORMS = (
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)
# The tests that lean most on other libraries. They run where those are not the locked ones.
LIBRARY_TESTS = (
    "tests/analysis/test_figures.py",
    "tests/cli/test_common_options.py",
    "tests/cli/test_files.py",
    "tests/formats",
    "tests/matrix",
    "tests/web/test_guard.py",
    "tests/web/test_play.py",
    "tests/web/test_study.py",
)


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def newest_python():
    """The latest final release that uv knows. It downloads one that is not installed."""
    known = json.loads(run(*UV, "python", "list", "--output-format", "json"))
    versions = [python["version"] for python in known if python["implementation"] == "cpython"]
    finals = [version for version in versions if re.fullmatch(r"[\d.]+", version)]
    return max(finals, key=lambda version: tuple(map(int, version.split("."))))


def install_unlocked(way, source, environment, python):
    """The lowest versions that we allow on the oldest Python, or the latest on the newest."""
    lowest = way == "lowest"
    run(*UV, "venv", "--python", OLDEST_PYTHON if lowest else python or newest_python(), environment)
    uv_install = *UV, "pip", "install", "--python", environment
    if lowest:
        # Only what the command names counts as direct, so it names our dependencies themselves.
        run(*uv_install, "--resolution", "lowest-direct", "-r", ROOT / "pyproject.toml")
    run(*uv_install, source, "httpx", "hypothesis", "pytest")


def check_platforms(folder):
    """Every locked dependency must have a wheel on each platform. Nothing is installed."""
    for platform in PLATFORMS:
        target = "--python-platform", platform, "--python-version", OLDEST_PYTHON, "--target", folder
        wanted = "-r", ROOT / "pyproject.toml", "-c", ROOT / "requirements.lock"
        run(*UV, "pip", "install", "--dry-run", "--only-binary", ":all:", *target, *wanted)


def install(way, folder, python):
    """Returns the environment's folder of programs."""
    if way == "git":
        source = f"git+{ROOT.as_uri()}"
    else:
        run(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT)  # the sdist, then the wheel from it
        [source] = folder.glob("dist/*.whl")
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    if way in ("lowest", "newest"):
        install_unlocked(way, source, folder / "env", python)
        return programs
    run(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    pip = sys.executable, "-m", "pip", "--python", folder / "env"
    run(*pip, "install", "--no-compile", "-c", ROOT / "requirements.lock", source, cwd=folder)
    return programs


def check(way, folder, python=None):
    programs = install(way, folder, python)
    gops = programs / "gops"
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "NUMBA"))}
    options = {"cwd": folder, "env": environment | {"GOPS_CACHE": str(folder / "cache")}}
    [package] = folder.glob("env/**/site-packages/gops_solver")
    if way == "read-only":
        from faults.processes import obey_permissions

        run("chmod", "-R", "a-w", folder / "env")
        options["preexec_fn"] = obey_permissions

    assert (package / "py.typed").exists()
    assert abs(json.loads(run(gops, "solve", "--cards", 5, "--json", **options))["opening"][0][1] - 0.8327) < 1e-4
    assert (
        json.loads(run(gops, "match", "one-above", "matching", "--games", 5, "--json", **options))["mean_margin"] == 65
    )
    assert json.loads(run(gops, "strategy", "--showing", "K", "--json", **options))["source"] == "precomputed"
    second_round = "--mine", "2-K", "--theirs", "A-Q", "--prizes", "A-Q", "--showing", "Q", "--approximate", "--json"
    assert json.loads(run(gops, "strategy", *second_round, **options))["source"] == "approximate"
    assert any(package.rglob("*.nbi")) == (way != "read-only")
    with subprocess.Popen(
        [gops, "serve", "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    ) as server:
        try:
            address = next(
                found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+/", line))
            )
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            page = fetch(address, timeout=60).read().decode()
            assert fetch(address + re.search(r'<script[^>]* src="/?([^"]+)', page)[1], timeout=60).read()
        finally:
            server.kill()
    if way in ("lowest", "newest"):
        run(programs / "pytest", "-q", "-p", "no:cacheprovider", *(ROOT / test for test in LIBRARY_TESTS), **options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/check-install", description=__doc__)
    parser.add_argument("--only", choices=WAYS)
    parser.add_argument("--python", help="the version or path of the newest Python; by default uv fetches the latest")
    arguments = parser.parse_args()
    for way in [arguments.only] if arguments.only else WAYS:
        with tempfile.TemporaryDirectory() as scratch:
            if way == "platforms":
                check_platforms(scratch)
                print(f"{way}: the locked versions have wheels for {', '.join(PLATFORMS)}", flush=True)
            else:
                check(way, Path(scratch), arguments.python)
                print(f"{way}: solve, match, strategy and serve work", flush=True)
