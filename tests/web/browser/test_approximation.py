"""With an empty cache the page deals the real game, and marks every figure that is approximate."""

from playwright.sync_api import expect

from gops_solver import Record, Rules
from gops_solver.formats.records.jsonl import record_line

from .hands import bid, button, choose_rules, link, upload

DECK = Rules().deck


def marks(place):
    return place.locator(".tag", has_text="Approximate")


def test_a_newcomer_plays_13_cards_with_hints(page, tmp_path):
    page.goto("/")
    page.get_by_role("radio", name="Carry", exact=True).check()
    button(page, "Deal").click()
    expect(page.locator(".name").first).to_have_text("approximate")
    page.get_by_role("switch").check()
    expect(page.locator(".provenance")).to_contain_text("Precomputed")
    bid(page, "7")
    expect(page.locator("#round")).to_have_text("Round 2 of 13")
    expect(marks(page.locator(".hinting"))).to_be_visible()
    expect(page.locator(".provenance")).to_contain_text("No error bound")
    assert not (tmp_path / "points-13-carry").exists()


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


def test_a_followed_game_has_advice_from_the_start(phone):
    phone.goto("/#/follow")
    choose_rules(phone, 13, "Carry")
    button(phone, "Start").tap()
    for side, card in [("prizes", "king"), ("mine", "7"), ("theirs", "7"), ("prizes", "5")]:
        button(phone.locator(f"#{side}"), card).tap()
    expect(button(phone, "Draw a card from the approximate mix")).to_be_visible()


def test_the_routes_approximate_only_when_asked(page):
    question = "/api/position?objective=points&ties=carry&mine=2-K&theirs=A-Q&prizes=A-Q&showing=Q"
    assert page.request.get(question).json()["code"] == "not-solved"
    assert page.request.get(f"{question}&approximate=true").json()["source"] == "approximate"
    assert page.request.get(f"{question}&approximate=true&pot=9").json()["code"] == "not-solved"
