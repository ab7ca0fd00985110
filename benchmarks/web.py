"""How long the page's server takes to answer a position of the stored 13-card game, with 20 clients at once."""

import asyncio
import json
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from gops_solver.game.rules import Rules
from gops_solver.tablebase.probe import Tablebase

CLIENTS = 20
REQUESTS = 200  # by each client, one after another with no pause


def _request(chance: Random) -> bytes:
    """For a random position with 1 to 13 cards a hand, so that the table is read all over."""
    size = chance.randint(1, 13)
    sets = {name: chance.sample(range(1, 14), size) for name in ("mine", "theirs", "prizes")}
    query = {name: ",".join(map(str, cards)) for name, cards in sets.items()} | {"showing": sets["prizes"][0]}
    return f"GET /api/position?{urlencode(query)} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode()


async def _client(port: int, requests: list[bytes]) -> list[float]:
    """Bare sockets: an HTTP library would spend about as long on a request as the server does."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    seconds = []
    for request in requests:
        started = time.perf_counter()
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
        seconds.append(time.perf_counter() - started)
        if json.loads(body).get("source") != "table":
            raise RuntimeError(f"Not an answer from the table: {body[:200]!r}")
    writer.close()
    return seconds


async def _load(port: int) -> dict[str, float]:
    chance = Random(0)
    await _client(port, [_request(chance)])  # waits until the solver is compiled
    requests = [[_request(chance) for _ in range(REQUESTS)] for _ in range(CLIENTS)]
    started = time.perf_counter()
    timings = await asyncio.gather(*(_client(port, own) for own in requests))
    spent = time.perf_counter() - started
    percentiles = statistics.quantiles([seconds for own in timings for seconds in own], n=100)
    return {
        f"position with {CLIENTS} clients, median, ms": 1000 * percentiles[49],
        f"position with {CLIENTS} clients, 95th percentile, ms": 1000 * percentiles[94],
        f"position with {CLIENTS} clients, requests/s": CLIENTS * REQUESTS / spent,
    }


def run(cache: Path) -> dict[str, float]:
    """Nothing is timed unless `cache` holds the 13-card table for points."""
    if not Tablebase(Rules(), cache).stored:
        return {}
    command = [sys.executable, "-m", "gops_solver", "serve", "--port", "0", "--cache", str(cache)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.findall(r":(\d+)/", server.stdout.readline())[0])
            return asyncio.run(asyncio.wait_for(_load(port), 600))
        finally:
            server.terminate()
