"""The page end to end, in headless Chromium: the one on PATH, or the one that GOPS_BROWSER names."""

import os
import re
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
import uvicorn

from gops_solver.formats.records.files import read_records
from gops_solver.formats.records.jsonl import record_line
from gops_solver.game.position import first_position
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules
from gops_solver.tablebase import probe
from gops_solver.tablebase.cache import writing
from gops_solver.tablebase.solve import solve
from gops_solver.web.app import create_app
from gops_solver.web.server import listen

try:
    from playwright.sync_api import expect, sync_playwright
except ImportError:
    sync_playwright = None

BROWSERS = "chromium", "chromium-browser", "google-chrome", "chrome"
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    names = [os.environ["GOPS_BROWSER"]] if os.environ.get("GOPS_BROWSER") else BROWSERS
    path = next(filter(None, map(shutil.which, names)), None)
    if not (sync_playwright and path):
        lack = "Chromium is not on PATH or in GOPS_BROWSER" if sync_playwright else "Playwright is not installed"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{lack}, and the browser tests need it.")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET.split(), "--disable-sync"])


@contextmanager
def serving(cache):
    server = uvicorn.Server(uvicorn.Config(create_app(cache), log_config=None, timeout_graceful_shutdown=1))
    with listen("127.0.0.1", 0) as listener:
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def visiting(browser, cache):
    """A page on a new server. A script error, a breach of the page's policy or a request to elsewhere fails."""
    faults = []
    with serving(cache) as address, browser.new_context(base_url=address, reduced_motion="reduce") as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "status of 4" in line.text or faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        yield page
        assert faults == []


@pytest.fixture
def page(browser, compiling, tmp_path):
    with visiting(browser, tmp_path) as page:
        yield page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def deal(page, cards, *choices):
    page.goto("/")
    page.get_by_label("Deck").select_option(str(cards))
    for choice in choices:
        page.get_by_role("radio", name=choice, exact=True).check()
    button(page, "Deal").click()


def upload(page, field, name, text):
    page.locator(field).set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def test_the_first_visit_says_what_is_happening_and_plays_at_once(browser, compiling, tmp_path):
    compiling.clear()
    with visiting(browser, tmp_path) as page:
        page.goto("/")
        expect(page.locator("#activity")).to_contain_text("Getting the solver ready")
        button(page, "Deal").click()
        button(page, "Play counting now").click()
        button(page, "Bid the 7").click()
        expect(page.locator("#round")).to_have_text("Round 2 of 7")

        compiling.set()
        expect(page.locator("#activity")).to_be_empty()
        page.get_by_role("link", name="New game").click()
        expect(page.locator(".offer")).to_contain_text(re.compile(r"13 cards.*Estimate: about \d+ \w+, .* GB of disk"))
        expect(button(page, "Solve it")).to_be_visible()
        assert not (tmp_path / "points-7").exists()  # the deal that was given up started no work
        page.get_by_role("radio", name="Equilibrium").check()
        button(page, "Deal").click()
        expect(page.locator(".name").first).to_have_text("equilibrium")


def test_a_solve_shows_progress_is_cancelled_and_then_leads_into_the_game(page, nothing_on_demand, tmp_path):
    deal(page, 6)
    panel = page.locator(".outcome")
    with writing(tmp_path / "points-6", None):  # the solve waits for this, as for another process
        button(panel, "Solve it").click()
        expect(panel.get_by_role("progressbar")).to_be_visible()
        page.get_by_role("link", name="Review").click()
        expect(page.get_by_text("No game to review yet")).to_be_visible()
        expect(page.locator("#activity")).to_contain_text("Solving 6 cards")
        page.go_back()
        button(page, "Deal").click()
        button(panel, "Cancel").click()
        expect(panel).to_contain_text("Cancelled")
    button(panel, "Solve it").click()
    expect(page.locator("#round")).to_have_text("Round 1 of 6")


def test_a_whole_game_its_review_and_a_round_in_the_explorer(page):
    deal(page, 5, "Ascending", "Matching")
    for number, card in enumerate(["5", "3", "4", "ace", "2"], 1):
        expect(page.locator("#round")).to_have_text(f"Round {number} of 5")
        if number == 3:
            page.reload()
            expect(page.locator("#my-score")).to_have_text("3")
            for cards, count in (("#hand button", 3), ("#theirs [role=img]", 3), ("#prizes [role=img]", 2)):
                expect(page.locator(cards)).to_have_count(count)
        button(page, f"Bid the {card}").click()
    expect(page.get_by_role("heading", name="You lose, 6 to 9")).to_be_visible()
    for shown in ("2 of spades", "5 of clubs"):
        expect(page.locator("#duel").get_by_role("img", name=shown)).to_be_visible()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save record").click()
    assert read_records(saved.value.path())[0].scores == (6, 9)

    page.get_by_role("link", name="Review the game").click()
    expect(page.locator("#split dd").last).to_have_text("−3.00")
    expect(page.locator("#chart svg a")).to_have_count(5)
    expect(page.locator("#costliest a").first).to_contain_text("Round 1: the 5 cost")
    page.get_by_role("link", name="Round 3", exact=True).click()
    expect(page.locator("#mine [aria-pressed=true]")).to_have_text(["A", "2", "4"])
    expect(page.get_by_label("Your lead")).to_have_value("3")
    expect(page.locator(".heat-map")).to_have_count(2)


def test_a_game_by_keyboard_with_the_hint(page):
    deal(page, 5, "Ascending", "Highest")
    page.get_by_role("switch").press("Space")
    expect(page.locator(".share").first).to_contain_text("%")
    mix = page.request.get("/api/position?cards=5&order=ascending").json()["mine"]
    expect(page.locator(".share")).to_have_text([f"{share:.0%}" for share in mix.values()])
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("End")
    for number in range(1, 6):
        page.keyboard.press("Enter")
        expect(page.locator("#rounds tbody tr")).to_have_count(number)
    expect(page.get_by_role("status")).to_contain_text("A draw, 7.5 to 7.5")
    expect(page.get_by_role("link", name="Review the game")).to_be_focused()


def test_the_explorer_by_clicking_cards_and_cells(page):
    page.goto("/#/explore?cards=13&mine=2,4,5&theirs=A,3&prizes=Q,K")
    expect(page.get_by_role("alert")).to_contain_text("equally many")
    page.goto("/#/explore?cards=13&mine=2,4,5&theirs=1,3&prizes=12,13")
    button(page.locator("#mine"), "5").click()
    button(page.locator("#showing"), "king").click()
    points, win = page.locator(".answer").all()
    expect(points.locator(".value b")).to_have_text("+12.520")  # Rhoads and Bartholdi
    expect(points.locator(".mixes tbody tr").last).to_have_text("452.0%+12.52")
    expect(points).to_contain_text("Error at most")
    expect(win.locator(".value b")).to_have_text("+1.0000")
    assert "mine=2,4&theirs=1,3&prizes=12,13&showing=13" in page.url

    points.get_by_role("button", name="Your 2 against their 3").click()
    expect(page.get_by_label("Your lead")).to_have_value("-13")
    page.reload()
    expect(points.locator(".value b")).to_have_text("+12.000")
    expect(win.locator(".value b")).to_have_text("−1.0000")
    page.go_back()
    expect(points.locator(".value b")).to_have_text("+12.520")


def test_the_opening_table_is_labelled_and_downloads(page, nothing_on_demand, monkeypatch, tmp_path):
    matrices = solve(rules := Rules(5), tmp_path / "elsewhere").opening.matrices
    shipped = {(first_position(rules, prize), rules): (matrices[prize - 1], 1e-9) for prize in rules.deck}
    monkeypatch.setattr(probe, "precomputed_matrix", lambda position, rules: shipped.get((position, rules)))
    page.goto("/#/opening?cards=5")
    expect(page.locator(".heat-map tbody tr").first.locator("td")).to_have_text(["4.7", "83.3", "12.0", "·", "·"])
    expect(page.locator(".provenance")).to_contain_text("Precomputed")
    with page.expect_download() as saved:
        page.get_by_role("link", name="CSV").click()
    assert "prize,1,2,3,4,5" in Path(saved.value.path()).read_text("utf-8")
    page.get_by_role("link", name="Explore the 3 showing").click()
    expect(page.locator(".answer").first).to_contain_text("Precomputed")
    expect(page.locator(".answer").last).to_contain_text("Not solved yet")


def test_names_in_uploads_stay_text(page):
    page.goto("/#/review")
    upload(page, "#record", "game.jsonl", MARKUP)
    expect(page.get_by_role("alert")).to_contain_text("not a game record")
    upload(page, "#record", "game.jsonl", record_line(Record(Rules(2), (MARKUP, "b"), (1, 2), ((1, 2), (2, 1)))))
    expect(page.locator(".result bdi").first).to_have_text(MARKUP)
    page.reload()
    expect(page.locator(".result bdi").first).to_have_text(MARKUP)

    deal(page, 2, "Your table…")
    expect(page.get_by_role("alert")).to_contain_text("Choose the file")
    upload(page, "#table", f"{MARKUP}.csv", "prize,1,2\n1,1,0\n2,0,1\n")
    button(page, "Deal").click()
    expect(page.locator(".name").first).to_have_text(f"{MARKUP}.csv")


def test_an_uploaded_spreadsheet_plays_and_a_doubtful_row_is_named(page):
    page.goto("/")
    deal(page, 3, "Your table…")
    upload(page, "#table", "short.csv", "prize,1,2,3\n1,1,0,0\n2,1,1\n3,0,0,1\n")
    button(page, "Deal").click()
    expect(page.get_by_role("alert")).to_contain_text("row 3 ends 1 cell too early")

    page.get_by_role("link", name="New game").click()
    page.locator("#table").set_input_files(Path(__file__).parents[1] / "fixtures/libreoffice/table.ods")
    button(page, "Deal").click()
    expect(page.locator(".name").first).to_have_text("table.ods")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_game_that_is_gone_leads_to_a_new_one(page):
    page.goto("/#/play?game=gone")
    expect(page.get_by_role("alert")).to_contain_text("not open")
    expect(button(page, "Deal")).to_be_visible()


def test_every_view_fits_a_phone(page):
    def fits(last_to_appear):
        expect(page.locator(last_to_appear).last).to_be_visible()
        return page.evaluate("document.documentElement.scrollWidth") <= 360

    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/")
    assert fits("#deal")
    deal(page, 13, "Counting")
    assert fits("#hand")
    page.goto("/#/explore?cards=8&showing=4")
    assert fits("#win-1-1")
    page.goto("/#/opening?cards=8")
    assert fits(".opening .heat-map")
    page.goto("/#/review")
    deck = Rules(6).deck
    upload(page, "#record", "game.jsonl", record_line(Record(Rules(6), ("W" * 99, "b"), deck, (deck, deck[::-1]))))
    assert fits("#chart svg")
