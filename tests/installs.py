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
WAYS = "wheel", "git", "read-only"


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(way, folder):
    """Returns the environment's folder of programs."""
    if way == "git":
        source = f"git+{ROOT.as_uri()}"
    else:
        run(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT)  # the sdist, then the wheel from it
        [source] = folder.glob("dist/*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip = sys.executable, "-m", "pip", "--python", folder / "env"
    run(*pip, "install", "--no-compile", "-c", ROOT / "requirements.lock", source, cwd=folder)
    return programs


def check(way, folder):
    gops = install(way, folder) / "gops"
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/check-install", description=__doc__)
    parser.add_argument("--only", choices=WAYS)
    only = parser.parse_args().only
    for way in [only] if only else WAYS:
        with tempfile.TemporaryDirectory() as scratch:
            check(way, Path(scratch))
        print(f"{way}: solve, match, strategy and serve work", flush=True)
