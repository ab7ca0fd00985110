"""The page end to end, in headless Chromium: the one on PATH, or the one that GOPS_BROWSER names."""

import os
import shutil
import threading

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright
from starlette.datastructures import MutableHeaders

from gops_solver.web.app import create_app
from gops_solver.web.server import listen

BROWSERS = "chromium", "chromium-browser", "google-chrome", "chrome"
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
LAPTOP = {"viewport": {"width": 1366, "height": 625}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
# The page waits for cards to turn over, and between its looks at the server's status.
HURRY = "{ const wait = setTimeout; window.setTimeout = (work, ms) => wait(work, ms / 4); }"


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


def with_files_cached(app):
    """Asking for each of the page's files again at every load would be much of these tests' time."""

    async def serve(scope, receive, send):
        async def send_cached(message):
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["cache-control"] = "max-age=3600"
            await send(message)

        await app(scope, receive, send_cached if scope.get("path", "").startswith("/static/") else send)

    return serve


class Server:
    """It keeps its port when it is stopped and started again, as `gops serve` does."""

    def __init__(self, cache, port):
        self._cache = cache
        self._port = port
        self._thread = None

    def start(self):
        listener = listen("127.0.0.1", self._port)
        app = with_files_cached(create_app(self._cache))
        config = uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1)
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._uvicorn.run, args=([listener],))
        self._thread.start()

    def stop(self):
        self._uvicorn.should_exit = True
        self._thread.join()


@pytest.fixture(scope="package")
def port():
    with listen("127.0.0.1", 0) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def server(compiling, tmp_path, port):
    server = Server(tmp_path, port)
    server.start()
    yield server
    server.stop()


class Window:
    """Opening one takes longer than most tests do, so they take turns in it."""

    def __init__(self, browser, port, screen):
        address = f"http://127.0.0.1:{port}/"
        self._viewport = screen["viewport"]
        self._faults = faults = []
        context = browser.new_context(base_url=address, reduced_motion="reduce", **screen)
        context.add_init_script(HURRY)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        context.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        self._page = context.new_page()

    def visit(self):
        """It leaves nothing behind. A script error, a breach of policy or a request to elsewhere fails it."""
        page = self._page
        self._faults.clear()
        yield page
        for other_tab in page.context.pages[1:]:
            other_tab.close()
        page.unroute_all()
        page.goto("/static/icon.svg")  # of the page's origin, but without its scripts
        page.evaluate("localStorage.clear(), sessionStorage.clear()")
        page.set_viewport_size(self._viewport)
        assert self._faults == []


@pytest.fixture(scope="package")
def laptop_window(browser, port):
    return Window(browser, port, LAPTOP)


@pytest.fixture(scope="package")
def phone_window(browser, port):
    return Window(browser, port, PHONE)


@pytest.fixture
def page(laptop_window, server):
    yield from laptop_window.visit()


@pytest.fixture
def phone(phone_window, server):
    yield from phone_window.visit()
