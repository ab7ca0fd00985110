"""The page end to end, in headless Chromium: the one on PATH, or the one that GOPS_BROWSER names."""

import os
import shutil
import threading

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from gops_solver.web.app import create_app
from gops_solver.web.server import listen

BROWSERS = "chromium", "chromium-browser", "google-chrome", "chrome"
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
LAPTOP = {"viewport": {"width": 1366, "height": 625}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="package")
def browser():
    names = [os.environ["GOPS_BROWSER"]] if os.environ.get("GOPS_BROWSER") else BROWSERS
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        lack = "Chromium is not on PATH or in GOPS_BROWSER, and the browser tests need it."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(lack)
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET.split(), "--disable-sync"])


class Server:
    """It keeps its port when it is stopped and started again, as `gops serve` does."""

    def __init__(self, cache):
        self._cache = cache
        self._port = 0
        self._thread = None

    def start(self):
        listener = listen("127.0.0.1", self._port)
        self._port = listener.getsockname()[1]
        self.address = f"http://127.0.0.1:{self._port}/"
        config = uvicorn.Config(create_app(self._cache), log_config=None, timeout_graceful_shutdown=1)
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._uvicorn.run, args=([listener],))
        self._thread.start()

    def stop(self):
        self._uvicorn.should_exit = True
        self._thread.join()


@pytest.fixture
def server(compiling, tmp_path):
    server = Server(tmp_path)
    server.start()
    yield server
    server.stop()


def visiting(browser, server, screen):
    """A script error, a breach of the page's policy or a request to elsewhere fails the test."""
    faults = []
    with browser.new_context(base_url=server.address, reduced_motion="reduce", **screen) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        context.on("request", lambda request: request.url.startswith(server.address) or faults.append(request.url))
        yield context.new_page()
    assert faults == []


@pytest.fixture
def page(browser, server):
    yield from visiting(browser, server, LAPTOP)


@pytest.fixture
def phone(browser, server):
    yield from visiting(browser, server, PHONE)
