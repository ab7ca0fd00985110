"""Each view, used as it is meant to be."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gops_solver import Record, Rules, read_records, record_line, solve

from .hands import bid, button, choose, choose_rules, deal, link, type_over, upload

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def still_compiling(compiling):
    compiling.clear()
    return compiling


def test_the_first_visit_says_what_is_happening_and_plays_at_once(still_compiling, page, tmp_path):
    page.goto("/")
    expect(page.locator("#notices")).to_contain_text("Getting the solver ready")
    expect(button(page, "Deal")).to_be_in_viewport(ratio=1)
    button(page, "Deal").click()
    expect(page.get_by_text("Waiting for the solver").first).to_be_in_viewport(ratio=1)
    button(page, "Play counting now").click()
    bid(page, "7")
    expect(page.locator("#round")).to_have_text("Round 2 of 13")

    still_compiling.set()
    expect(page.locator("#notices")).to_be_empty()
    link(page, "New game").click()
    choose_rules(page, 13)
    page.get_by_text("Make it exact").click()
    expect(page.locator(".solve")).to_contain_text(
        re.compile(r"13 cards for points.*Estimate: about \d+ \w+, .* GB of disk")
    )
    expect(button(page, "Solve it")).to_be_visible()
    assert not (tmp_path / "points-13").exists()
    choose_rules(page, 5, "Equilibrium")
    expect(page.locator(".approximation")).to_have_count(0)
    button(page, "Deal").click()
    expect(page.locator(".name").first).to_have_text("equilibrium")


def test_a_whole_game_its_review_and_a_round_in_the_explorer(page):
    deal(page, 5, "Ascending", "Matching")
    for number, card in enumerate(["5", "3", "4", "ace", "2"], 1):
        expect(page.locator("#round")).to_have_text(f"Round {number} of 5")
        if number == 3:
            page.reload()
            expect(page.locator("#my-score")).to_have_text("3")
            for cards, count in (("#hand button", 3), ("#theirs [role=img]", 3), ("#prizes [role=img]", 2)):
                expect(page.locator(cards)).to_have_count(count)
        bid(page, card)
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
    deal(page, 4, "Ascending", "Highest")
    page.get_by_role("switch").press("Space")
    mix = page.request.get("/api/position?cards=4&order=ascending").json()["mine"]
    expect(page.locator(".share")).to_have_text([f"{share:.0%}" for share in mix.values()])
    page.keyboard.press("ArrowRight")  # with no Tab before it
    expect(button(page, "Bid the ace")).to_be_focused()
    page.keyboard.press("End")
    for number in range(1, 5):
        expect(page.locator(":focus")).to_be_enabled()
        page.keyboard.press("Enter")
        expect(page.locator("#rounds tbody tr")).to_have_count(number)
    expect(page.get_by_role("status")).to_contain_text("A draw, 5 to 5")
    expect(link(page, "Review the game")).to_be_focused()


def test_the_hint_counts_the_score(page):
    deal(page, 3, "Ascending", "Carry", "Highest")
    page.get_by_role("switch").check()
    bid(page, "ace")  # it loses 1, and leaves 2 and 3 against A and 2: the prize of 3 is sure, that of 2 nearly
    rest = page.request.get("/api/position?cards=3&order=ascending&ties=carry&mine=2,3&theirs=1,2&prizes=2,3").json()
    expect(page.locator(".outlook")).to_contain_text(
        f"both play perfectly from here, your final margin averages +{rest['value'] - 1:.2f}"
    )


def test_a_lost_pot_is_told_and_a_series_is_saved_as_one_file(page):
    deal(page, 1, "Carry", "Highest")
    bid(page, "ace")
    expect(page.locator("#duel")).to_contain_text("the pot of 1 is lost")
    button(page, "Play again").click()
    bid(page, "ace")
    with page.expect_download() as saved:
        link(page, "Save all 2 games").click()
    assert [record.finished for record in read_records(saved.value.path())] == [True, True]


def test_the_form_explains_the_rules_and_shows_a_table_that_plays(page):
    deal(page, 3, "Your table…")
    page.get_by_text("What the games and rules mean").click()
    for choice in ("For points.", "To win.", "Split.", "Discard.", "Carry."):
        expect(page.locator(".meanings").get_by_text(choice, exact=True)).to_be_visible()
    with page.expect_download() as saved:
        link(page, "Download one for this deck").click()
    for table in (page.locator(".sample pre").inner_text(), Path(saved.value.path()).read_text("utf-8")):
        page.goto("/#/play")
        upload(page, "#table", "sample.csv", table)
        button(page, "Deal").click()
        expect(page.locator(".name").first).to_have_text("sample.csv")
    page.goto("/#/play")
    page.locator("#table").set_input_files(Path(__file__).parents[2] / "fixtures/libreoffice/table.ods")
    button(page, "Deal").click()
    expect(page.locator(".name").first).to_have_text("table.ods")


def test_the_explorer_by_clicking_cards_and_cells(page):
    page.goto("/#/explore?cards=13&mine=2-4&theirs=A,3,4&prizes=J-K")
    expect(page.locator("#prizes [aria-pressed=true]")).to_have_text(["J", "Q", "K"])
    page.goto("/#/explore?cards=13&mine=2,4,5&theirs=1,3&prizes=12,13")
    expect(page.locator(".remark")).to_contain_text("Make the three counts equal")
    expect(page.get_by_role("alert")).to_have_count(0)
    button(page.locator("#mine"), "5").click()
    button(page.locator("#showing"), "king").click()
    points, win = page.locator(".answer").all()
    expect(points.locator(".value b")).to_have_text("+12.520")  # Rhoads and Bartholdi
    expect(points.locator(".mixes tbody tr").last).to_have_text("452.0%+12.52")
    expect(points).to_contain_text("Error at most")
    expect(win).to_contain_text("Enter your lead")
    expect(page.get_by_role("alert")).to_have_count(0)
    points.get_by_role("button", name="Your 2 against their 3").click()
    expect(points.locator(".value b")).to_have_text("+12.000")
    assert "lead=" not in page.url  # a step from an unknown lead leaves it unknown
    page.go_back()
    type_over(page.get_by_label("Your lead"), "0")
    expect(win.locator(".value b")).to_have_text("+1.0000")
    expect(win).to_contain_text("The game is won with best play.")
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
    shipped = {prize: (matrices[prize - 1], 1e-9) for prize in rules.deck}
    monkeypatch.setattr("gops_solver.tablebase.sources._shipped_opening", {rules: shipped}.get)
    page.goto("/#/opening?cards=5")
    first_row = page.locator(".heat-map tbody tr").first.locator("td")
    for width, figures in ((360, ["5", "83", "12"]), (740, ["4.7", "83.3", "12.0"]), (360, ["5", "83", "12"])):
        page.set_viewport_size({"width": width, "height": 1100 - width})  # a phone is turned
        expect(first_row).to_have_text([*figures, "·", "·"], use_inner_text=True)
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


def test_other_prizes_are_typed_played_in_their_order_and_explored(page):
    page.goto("/")
    type_over(page.get_by_label("Other prizes"), "2,x")
    expect(page.locator(".fault")).to_contain_text("'x' is not a prize")
    deal(page, "11,-4,0,11", "To win", "Listed", "Lowest")
    for worth, card in ("11", "2"), ("−4", "3"), ("0", "1"):
        expect(page.locator("#showing .caption")).to_have_text(f"Worth {worth}")
        bid(page, card)
    expect(page.locator("#their-score")).to_have_text("−4")
    expect(page.locator("#standing")).to_have_text("The game is won, whatever is bid.")
    page.get_by_role("switch").check()
    expect(page.locator(".outlook")).to_contain_text("+1.000")
    expect(page.locator(".share.likely")).to_have_count(0)

    link(page, "Explore").last.click()
    expect(page.get_by_label("Your lead")).to_have_value("15")
    expect(page.locator("#prizes [aria-pressed=true]")).to_have_text(["11"])
    choose(page, "Random")
    type_over(page.get_by_label("Other prizes"), "-1..1,1")
    expect(page.locator("#prizes button")).to_have_text(["−1", "0", "1", "1"])
    expect(page.locator("#win[aria-busy=false] .next-prizes .card")).to_have_text(["−1", "0", "1"])
    button(page.locator("#showing"), "0").click()
    expect(page.locator(".heat-map")).to_have_count(2)


def test_every_view_fits_a_phone(phone):
    def fits(last_to_appear):
        expect(phone.locator(last_to_appear).last).to_be_visible()
        return phone.evaluate("document.documentElement.scrollWidth") <= 360

    phone.goto("/")
    assert fits("#deal")
    deal(phone, 13, "Counting")
    assert fits("#hand")
    phone.goto("/#/follow?game=one")
    assert fits("#theirs")
    expect(phone.locator(".pad")).to_be_in_viewport(ratio=1)
    phone.goto("/#/explore?cards=8&showing=4")
    assert fits("#win .heat-map")
    phone.goto("/#/opening?cards=8")
    assert fits(".opening .heat-map")
    phone.goto("/#/review")
    deck = Rules(6).deck
    upload(
        phone, "#record", "games.jsonl", 2 * record_line(Record(Rules(6), ("W" * 99, "b"), deck, (deck, deck[::-1])))
    )
    assert fits("#trend")


def test_prize_hand_and_hint_show_together_on_every_screen(page):
    deal(page, 13, "Counting")
    page.get_by_role("switch").check()
    expect(page.locator(".share").last).to_contain_text("%")
    expect(page.locator(".hint")).to_be_in_viewport(ratio=1)
    for width, height in (1366, 625), (360, 640), (640, 360), (844, 340):
        page.set_viewport_size({"width": width, "height": height})
        for part in ("#theirs", "#showing", "#standing", "#hand", "#share-13"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.goto("/#/follow?game=one&rules=gops")
    expect(page.locator(".pad")).to_be_in_viewport(ratio=1)
