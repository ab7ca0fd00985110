"""With an empty cache the page deals the real game, and marks every figure that is approximate."""

import json
import re

from playwright.sync_api import expect

from gops_solver import Record, Rules, record_line

from .hands import bid, button, choose, link, upload

DECK = Rules().deck


def marks(place):
    return place.locator(".tag", has_text="Approximate")


def test_a_newcomer_plays_gops_with_hints_and_is_shown_the_way_to_exact_ones(page, tmp_path, run_gops):
    page.goto("/")
    expect(page.get_by_role("radio", name="GOPS")).to_be_checked()
    button(page, "Deal").click()
    expect(page.locator(".name").first).to_have_text("approximate")
    page.get_by_role("switch").check()
    expect(page.locator(".provenance")).to_contain_text("Precomputed")
    bid(page, "7")
    expect(page.locator("#round")).to_have_text("Round 2 of 13")
    expect(marks(page.locator(".hinting"))).to_be_visible()
    expect(page.locator(".prompt")).to_contain_text("Approximate hint")
    expect(page.locator(".provenance")).to_contain_text("No error bound")
    page.get_by_text("Make it exact").click()
    expect(page.locator(".exact .solve")).to_contain_text(re.compile("13 cards to win, ties carry|fewer cards"))
    command = page.locator(".exact > p code").inner_text()
    assert json.loads(run_gops(*command.split()[1:], "--approximate", "--json").stdout)["source"] == "approximate"
    assert not list(tmp_path.glob("*-13*"))


def test_a_whole_review_and_its_rounds_in_the_explorer(page):
    games = [Record(Rules(), ("me", "them"), prizes, (DECK, DECK[::-1])) for prizes in (DECK, DECK[::-1])]
    page.goto("/#/review")
    upload(page, "#record", "games.jsonl", "".join(map(record_line, games)))
    expect(page.locator("#every-round tbody tr")).to_have_count(13)
    expect(page.locator("#every-round tbody tr", has_text="≈")).to_have_count(4)
    for panel in ("#chart", "#split", "#habits"):
        expect(marks(page.locator(panel))).to_be_visible()
    link(page, "Round 2").click()
    expect(page.locator("#points .value b")).to_contain_text("≈")
    expect(marks(page.locator("#points"))).to_be_visible()

    page.locator("#points .heat-map button").first.click()
    expect(page.locator("#points .next-prizes button")).to_have_count(11)
    expect(marks(page.locator("#points"))).to_be_visible()


def test_a_lead_that_no_game_has_is_told_the_nearest_and_offered_no_table(page):
    page.goto("/#/explore?cards=13&ties=carry&mine=1-12&theirs=1,3-13&prizes=1-6,8-13&showing=9&lead=0")
    expect(page.locator("#win")).to_contain_text("The nearest has a lead of 7.")
    expect(page.locator(".solve")).to_have_count(0)


def test_hols_der_geier_is_followed_and_reviewed_by_name(phone):
    phone.goto("/#/follow")
    choose(phone, "Hols der Geier")
    button(phone, "Start").tap()
    for side, card in [("prizes", "−5"), ("mine", "11"), ("theirs", "11"), ("prizes", "2")]:
        key = button(phone.locator(f"#{side}"), card)
        expect(key).to_have_attribute("aria-disabled", "false")  # Playwright scrolls about while it retries a tap
        key.tap()
    expect(phone.locator("#score")).to_have_text("You 0 They 0 Pot −5")
    expect(button(phone, "Draw a card from the approximate mix")).to_be_visible()
    expect(phone.locator(".pad")).to_be_in_viewport(ratio=1)
    link(phone, "Review so far").tap()
    expect(phone.locator(".result")).to_contain_text("ties carry, random order, prizes −5 to −1, 1 to 10")
