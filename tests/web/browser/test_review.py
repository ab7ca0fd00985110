"""The review says what it left out, keeps uploads, and looks over several games."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from gops_solver import Record, Rules, read_records, record_line
from gops_solver.web import limits

from .hands import bid, button, deal, link, type_over, upload

NO_MODEL = Rules(objective="win", prize_deck=range(2, 13))
DECK = NO_MODEL.deck
FILL_THE_STORE = """([game, many]) => {
    const games = Array.from({ length: many }, (_, id) => ({ ...game, id }));
    localStorage["gops-1:games"] = JSON.stringify(games);
    for (let size = 2 ** 23; size >= 1; size /= 2) try { localStorage[size] = "x".repeat(size); } catch {}
}"""


def test_a_review_of_the_last_rounds_says_so_and_can_be_left(page):
    page.goto("/#/review")
    short = Record(NO_MODEL, ("me", "them"), NO_MODEL.prizes[:4], (DECK[:4], DECK[:4]))
    upload(page, "#record", "short.jsonl", record_line(short))
    expect(page.get_by_text("Not solved yet")).to_be_visible()
    expect(link(page, "Review from round 5 on")).to_have_count(0)

    # The first four prizes win it, so no later bid can cost anything.
    prizes = NO_MODEL.prizes[::-1]
    won = Record(NO_MODEL, ("me", "them"), prizes, ((*DECK[1:], 1), DECK))
    upload(page, "#record", "whole.jsonl", record_line(won))
    link(page, "Review from round 5 on").click()
    expect(page.locator("#costliest")).to_contain_text("None from round 5 on. The earlier rounds were not reviewed.")
    link(page, "Review the whole game").click()
    link(page, "Review from round 5 on").click()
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


def test_several_games_show_the_trend_and_the_habits_and_back_returns_to_the_place(page):
    rules = Rules(3, ties="carry")
    careless = Record(rules, ("them", "me"), (3, 1, 2), ((3, 2, 1), (3, 1, 2)))
    sound = Record(rules, ("me", "them"), (3, 1, 2), ((3, 2, 1), (3, 1, 2)))
    page.goto("/#/review")
    upload(page, "#record", "games.jsonl", record_line(careless) + record_line(sound))
    expect(page.locator("#trend")).to_contain_text("A trend takes 6 finished games")
    expect(page.locator("#habits .mistake")).to_have_count(0)  # each was made once

    upload(page, "#record", "games.jsonl", 3 * record_line(careless) + 3 * record_line(sound))
    expect(page.locator("#trend")).to_contain_text("Your mistakes are shrinking")
    expect(page.locator("#habits .mistake").first).to_contain_text("Bidding too low for a stake of 4")
    page.locator(".games a").first.click()
    expect(page.get_by_label("Game, of 6")).to_have_value("1")
    expect(page.locator(".result bdi").first).to_have_text("me")
    expect(page.locator("#costliest a").first).to_contain_text(re.compile("Round 2: the ace cost .*, with 4 at stake"))
    expect(page.locator(".games [aria-current=true]")).to_have_css("background-color", "rgba(0, 0, 0, 0)")

    link(page, "Round 2").click()
    expect(page.locator(".heat-map")).to_have_count(2)
    page.go_back()
    expect(page.locator("#trend")).to_be_attached()
    expect(link(page, "Round 2")).to_be_focused()
    expect(link(page, "Round 2")).to_be_in_viewport()


def test_a_log_is_asked_about_and_a_faulty_game_hides_no_other(page):
    games = "2 0 1,1 2 0,1 0 2", "2 0 1,1 1 0,1 0 2"
    page.goto("/#/review")
    upload(page, "#record", "log.csv", "\n".join(["prizes,x,y,z", *(f"{game}," for game in games)]))
    page.get_by_label("Column for bid1").select_option("x")
    page.get_by_label("Column for bid2").select_option("y")
    link(page, "Prizes and bids").click()
    link(page, "Carry").click()
    expect(page.locator(".result b")).to_have_text("4 : 2")
    page.get_by_label("A tied prize").select_option("discard")
    expect(page.locator(".result b")).to_have_text("1 : 2")

    expect(page.locator("#faults")).to_contain_text("1 of the 2 games is faulty")
    type_over(page.get_by_label("Game, of 2"), "2")
    expect(page.get_by_role("alert")).to_contain_text("more than once")
    type_over(page.get_by_label("Game, of 2"), "1")
    expect(page.locator(".result b")).to_have_text("1 : 2")


def test_no_game_is_dropped_and_a_full_store_offers_them_all_as_a_file(page):
    record = record_line(Record(Rules(1), ("a" * 200, "b" * 200), (1,), ((1,), (1,))))
    many = limits.MAX_UPLOAD_BYTES // len(record) + 100
    game = {"view": "play", "rules": {"cards": 1}, "scores": [0.5, 0.5], "rounds": 1, "over": True, "record": record}
    page.goto("/static/icon.svg")
    page.evaluate(FILL_THE_STORE, [game, many])
    deal(page, 1, "Highest")
    bid(page, "ace")
    with page.expect_download() as saved:
        link(page.locator("#notices"), "Save games").click()
    assert len(read_records(saved.value.path())) == many + 1

    link(page, "Review the game").click()  # though all the games together are too many for an upload
    expect(page.locator(".result bdi").last).to_have_text("highest")
    page.once("dialog", lambda question: question.accept())
    button(page, "Forget…").click()
    expect(page.locator("#notices")).to_be_empty()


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
