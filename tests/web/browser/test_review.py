"""The review says what it left out, keeps uploads, and looks over several games."""

import json
from pathlib import Path

from playwright.sync_api import expect

from gops_solver.formats.records.files import read_records
from gops_solver.formats.records.jsonl import record_line
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules

from .hands import button, link, upload

NO_MODEL = Rules(12, "win")
DECK = NO_MODEL.deck


def test_a_review_of_the_last_rounds_says_so_and_can_be_left(page):
    page.goto("/#/review")
    short = Record(NO_MODEL, ("me", "them"), DECK[:4], (DECK[:4], DECK[:4]))
    upload(page, "#record", "short.jsonl", record_line(short))
    expect(page.get_by_text("Not solved yet")).to_be_visible()
    expect(link(page, "Review from round 6 on")).to_have_count(0)

    # The first five prizes win it, so no later bid can cost anything.
    prizes = DECK[::-1]
    won = Record(NO_MODEL, ("me", "them"), prizes, ((*DECK[1:], 1), DECK))
    upload(page, "#record", "whole.jsonl", record_line(won))
    link(page, "Review from round 6 on").click()
    expect(page.locator("#costliest")).to_contain_text("None from round 6 on. The earlier rounds were not reviewed.")
    link(page, "Review the whole game").click()
    link(page, "Review from round 6 on").click()
    expect(page.locator("#every-round tbody tr")).to_have_count(7)
    page.get_by_role("radio", name="For points").check()
    assert "from_round" not in page.url


def test_uploads_are_kept_for_the_tab_and_for_back(page):
    page.goto("/#/review")
    player = page.locator(".result bdi").first
    for name in ("one", "two"):
        upload(page, "#record", "game.jsonl", record_line(Record(Rules(1), (name, "b"), (1,), ((1,), (1,)))))
        expect(player).to_have_text(name)
    page.go_back()
    expect(player).to_have_text("one")
    link(page, "Follow").click()
    link(page, "Review").click()
    expect(player).to_have_text("one")


def test_several_games_show_the_trend_and_the_habits(page):
    rules = Rules(3, order="ascending")
    careless = Record(rules, ("me", "them"), (1, 2, 3), ((3, 2, 1), (1, 2, 3)))
    sound = Record(rules, ("me", "them"), (1, 2, 3), ((1, 2, 3), (1, 2, 3)))
    page.goto("/#/review")
    upload(page, "#record", "games.jsonl", 3 * record_line(careless) + 3 * record_line(sound))
    expect(page.locator("#trend")).to_contain_text("Your mistakes are shrinking")
    expect(page.locator("#habits .mistake").first).to_contain_text("Bidding too high for the ace")
    page.locator(".games a").first.click()
    expect(page.get_by_label("Game, of 6")).to_have_value("1")
    expect(page.locator("#costliest")).to_contain_text("Round 1: the 3 cost")


def test_the_games_that_a_browser_stored_are_reviewed_saved_and_forgotten(page):
    stored = json.loads((Path(__file__).parents[2] / "fixtures/browser-v1.json").read_text("utf-8"))
    page.goto("/#/review")
    page.evaluate("stored => Object.assign(localStorage, stored)", stored)
    page.reload()
    expect(page.locator(".result b")).to_have_text("2 : 1")  # the latest that is finished
    with page.expect_download() as saved:
        link(page, "Save as one file").click()
    assert [record.finished for record in read_records(saved.value.path())] == [True, False]
    page.once("dialog", lambda question: question.accept())
    button(page, "Forget…").click()
    expect(page.get_by_text("No game to review yet")).to_be_visible()
