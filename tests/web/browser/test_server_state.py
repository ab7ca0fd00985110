"""What the page says of the server is true: of solves, of damage, and of requests that failed."""

import threading

import pytest
from playwright.sync_api import expect

from gops_solver import GopsError, Rules, solve
from gops_solver.tablebase.cache import writing

from .hands import button, deal, link


@pytest.fixture
def held_solve(monkeypatch, nothing_on_demand):
    """The first solve that the page starts does nothing until this event is set, and then fails. Later ones work."""
    release = threading.Event()

    def failing(rules, cache, progress):
        monkeypatch.setattr("gops_solver.solve", solve)
        release.wait(60)
        raise GopsError("The disk is full.")

    monkeypatch.setattr("gops_solver.solve", failing)
    yield release
    release.set()


def start_solving(page):
    deal(page, 6)
    button(page.locator(".outcome"), "Solve it").click()
    expect(page.get_by_role("progressbar")).to_be_in_viewport()


def test_a_solve_is_cancelled_and_then_leads_into_the_game(page, nothing_on_demand, tmp_path):
    with writing(tmp_path / "points-6", None):  # the solve waits for this, as for another process
        start_solving(page)
        button(page, "Cancel").click()
        expect(page.locator("#notices")).to_contain_text("was cancelled. What was finished is kept.")
    button(page, "Solve it").click()
    expect(page.locator("#round")).to_have_text("Round 1 of 6")


def test_a_solve_that_the_server_took_with_it_can_go_on(page, server, held_solve):
    start_solving(page)
    notices = page.locator("#notices")
    server.stop()
    expect(notices).to_contain_text("does not answer")
    expect(button(page, "Cancel")).to_have_count(0)
    server.start()
    expect(notices).to_contain_text("was stopped with the server. What was finished is kept.")
    button(page, "Go on solving").click()
    expect(page.locator("#round")).to_have_text("Round 1 of 6")


def test_a_failure_is_reported_in_every_view_and_every_tab_until_the_table_is_there(page, held_solve, tmp_path):
    other_tab = page.context.new_page()
    other_tab.goto("/#/opening?cards=6")
    expect(button(other_tab, "Solve it")).to_be_visible()
    start_solving(page)
    expect(other_tab.get_by_role("progressbar")).to_be_visible()
    expect(other_tab.locator(".solve")).to_contain_text("is being solved")

    link(page, "Review").click()
    held_solve.set()
    for tab in (page, other_tab):
        expect(tab.locator("#notices")).to_contain_text("failed. The disk is full.")
    expect(other_tab.locator(".solve")).not_to_contain_text("is being solved")
    solve(Rules(6), tmp_path)  # as in a terminal
    expect(page.locator("#notices")).to_contain_text("is done.")
    expect(other_tab.locator(".heat-map")).to_be_visible()


def test_a_resumed_solve_starts_its_bar_where_it_was(page, held_solve, tmp_path):
    solve(Rules(6), tmp_path)
    for top_shard in sorted((tmp_path / "points-6").glob("*.shard"))[-2:]:
        top_shard.unlink()
    start_solving(page)
    assert 0.5 < float(page.get_by_role("progressbar").get_attribute("value")) < 1


def test_a_damaged_table_is_mended_with_a_button(page, tmp_path):
    solve(Rules(5), tmp_path)
    for shard in (tmp_path / "points-5").glob("*.shard"):
        shard.write_bytes(shard.read_bytes()[:-1])
    page.goto("/#/opening?cards=5")
    expect(page.get_by_role("alert")).to_contain_text("is damaged")
    expect(page.get_by_role("alert")).not_to_contain_text("--")
    button(page, "Mend it").click()
    expect(page.locator(".heat-map")).to_be_visible()


def test_a_request_that_waits_or_fails_is_seen_and_can_be_tried_again(phone):
    deal(phone, 5, "Highest")
    held = []
    phone.route("**/bids?*", lambda route: held.append(route), times=1)
    button(phone, "Bid the 2").tap()
    expect(phone.get_by_text("Bidding the 2…")).to_be_in_viewport(ratio=1)
    held.pop().abort()
    expect(phone.get_by_role("alert")).to_be_in_viewport(ratio=1)
    button(phone, "Try again").tap()
    expect(phone.locator("#round")).to_have_text("Round 2 of 5")

    phone.route("**/api/opening?*", lambda route: route.abort(), times=1)
    phone.goto("/#/opening?cards=3")
    button(phone, "Try again").tap()
    expect(phone.locator(".heat-map")).to_be_visible()


def test_a_game_that_ended_with_the_server_says_so_and_keeps_its_rounds(page, server):
    deal(page, 3, "Highest")
    button(page, "Bid the 2").click()
    expect(page.locator("#round")).to_have_text("Round 2 of 3")
    server.stop()
    server.start()
    expect(page.get_by_role("alert")).to_contain_text("not open")
    expect(button(page, "Deal")).to_be_visible()
    expect(link(page, "Resume")).to_have_count(0)
    link(page, "Review the rounds that were played").click()
    expect(page.locator(".result")).to_contain_text("broken off")
