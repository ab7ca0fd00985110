"""No input is lost, and none is invented."""

import os

import pytest
from playwright.sync_api import expect

from gops_solver import Record, Rules, record_line

from .hands import bid, button, centre, choose, choose_rules, deal, link, stop_timers, type_over, upload

POSITION = "/#/explore?cards=13&ties=carry&mine=2,5,7,9,11,13&theirs=1,4,8,10,12,13&prizes=3,6,7,10,11,13"


def expect_the_answer_for_lead_12_and_pot_5(page):
    expect(page.locator(".value b")).to_have_text(["−7.419", "+0.2591"])
    expect(page.get_by_label("Your lead")).to_have_value("12")
    expect(page.get_by_label("Pot")).to_have_value("5")


def test_what_is_typed_outlasts_tab_enter_a_click_the_wheel_and_another_tie_rule(page):
    page.goto(POSITION)
    ten = centre(button(page.locator("#showing"), "10"))
    page.get_by_label("Your lead").click()
    for key in ("1", "2", "Tab", "5", "Enter"):
        page.keyboard.press(key)
    page.mouse.click(*ten)
    expect_the_answer_for_lead_12_and_pot_5(page)

    choose(page, "Split", "Carry")
    page.get_by_label("Your lead").click()
    page.mouse.wheel(0, 100)
    expect_the_answer_for_lead_12_and_pot_5(page)
    for minus in "-−":
        type_over(page.get_by_label("Your lead"), f"{minus}12")
        expect(page.locator("#win[aria-busy=false] .value b")).to_have_text("−0.8555")


def test_quick_clicks_all_count_and_the_rows_stay_put(page):
    page.goto("/#/explore?cards=5&showing=5")
    expect(page.locator(".heat-map")).to_have_count(2)
    page.evaluate("scrollTo(0, 150)")
    cards = [button(page.locator(side), card) for side in ("#mine", "#theirs", "#prizes") for card in ("2", "3")]
    places = [centre(card) for card in cards]
    page.mouse.click(*places[0])
    expect(page.locator(".remark")).not_to_be_empty()
    assert [centre(card) for card in cards] == places
    for place in places[1:]:
        page.mouse.click(*place)
    expect(page.locator("#points .heat-map button")).to_have_count(9)
    assert page.url.endswith("mine=1,4,5&theirs=1,4,5&prizes=1,4,5")
    assert [centre(card) for card in cards] == places


@pytest.mark.parametrize("screen", ["page", "phone"])
def test_stepping_through_a_matrix_stays_with_it(request, screen):
    page = request.getfixturevalue(screen)
    page.goto("/#/explore?cards=4&showing=4")
    page.locator("#win .heat-map button").first.press("Enter")
    for next_choice, count in ((".next-prizes button", 3), (".heat-map button", 9)):
        expect(page.locator(f"[aria-busy=false] {next_choice}")).to_have_count(2 * count)
        expect(page.locator(f"#win {next_choice}").first).to_be_focused()
        expect(page.locator(f"#win {next_choice}").last).to_be_in_viewport(ratio=1)
        page.keyboard.press("Enter")
    expect(page.locator("[aria-busy=false] .next-prizes button")).to_have_count(4)
    page.go_back()
    expect(page.locator("#win .heat-map button").first).to_be_focused()


def test_the_slower_column_leaves_the_user_alone_and_a_failed_step_stays_with_its_position(page):
    held = []
    page.goto("/#/explore?cards=4&showing=4")
    expect(page.locator(".heat-map")).to_have_count(2)
    page.route("**/api/position?*objective=points*", lambda route: held.append(route), times=1)
    page.locator("#win .heat-map button").first.press("Enter")
    expect(page.locator("#win .next-prizes button").first).to_be_focused()
    page.get_by_label("Your lead").click()
    scrolled = page.evaluate("scrollY")
    held.pop().continue_()
    expect(page.locator("#points .next-prizes button")).to_have_count(3)
    expect(page.get_by_label("Your lead")).to_be_focused()
    assert page.evaluate("scrollY") == scrolled

    page.locator("#win .next-prizes button").first.click()
    page.route("**/api/step?*", lambda route: route.abort(), times=1)
    page.locator("#win .heat-map button").first.click()
    expect(button(page, "Try again")).to_be_visible()
    page.go_back()
    expect(page.locator("#win .next-prizes button")).to_have_count(3)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_typed_game_and_a_chosen_side_both_count(page):
    games = [Record(Rules(2), (f"first {n}", f"second {n}"), (1, 2), ((1, 2), (2, 1))) for n in range(1, 6)]
    page.goto("/#/review")
    upload(page, "#record", "games.jsonl", "".join(map(record_line, games)))
    second = page.get_by_role("radio", name="Second")
    place = centre(second)
    page.get_by_label("Game, of 5").focus()
    page.keyboard.type("3")
    page.mouse.click(*place)
    expect(page.locator(".result bdi").first).to_have_text("second 3")
    expect(second).to_be_focused()

    type_over(page.get_by_label("Game, of 5"), "2.5")
    expect(page.get_by_role("alert")).to_contain_text("Give a whole number")
    for _ in ".5":
        page.keyboard.press("Backspace")
    expect(page.locator(".result bdi").first).to_have_text("second 2")


def test_a_doubled_or_held_enter_bids_once_and_space_after_a_click_bids_nothing(page):
    bids = []
    page.on("request", lambda request: "/bids" in request.url and bids.append(request.url))
    deal(page, 5, "Highest")
    card = page.locator("#hand button").first
    expect(card).to_be_enabled()
    card.focus()
    page.keyboard.down("Enter")
    expect(page.locator("#round")).to_have_text("Round 2 of 5")
    expect(card).to_be_enabled()
    page.keyboard.down("Enter")  # the next prize has turned over, but the key is still held
    page.keyboard.up("Enter")

    stop_timers(page)
    page.keyboard.press("Enter")
    expect(page.locator("#round")).to_have_text("Round 3 of 5")
    page.keyboard.press("Enter")  # the next prize has not turned over yet
    page.reload()
    expect(page.locator("#round")).to_have_text("Round 3 of 5")
    assert len(bids) == 2

    card.click()
    expect(page.locator("#round")).to_have_text("Round 4 of 5")
    expect(card).to_be_enabled()
    page.keyboard.press("Space")
    page.reload()
    expect(page.locator("#round")).to_have_text("Round 4 of 5")
    assert len(bids) == 3


def test_a_double_tap_on_deal_deals_once_and_bids_nothing(phone):
    requests = []
    phone.on("request", lambda request: request.method == "POST" and requests.append(request.url))
    phone.goto("/")
    choose_rules(phone, 5, "Highest")
    # Wherever the second tap comes down: on Deal while the answer is on its way, or on a card as soon as it shows.
    phone.evaluate("""() => new MutationObserver((_, observer) => {
        const card = document.querySelector("#hand button");
        if (card) { card.click(); observer.disconnect(); }
    }).observe(document.body, { childList: true, subtree: true })""")
    button(phone, "Deal").evaluate("deal => { deal.click(); deal.click(); }")
    expect(button(phone, "Bid the ace")).to_be_enabled()
    assert len(requests) == 1


def test_back_in_mid_game_offers_to_resume_it_even_after_another_deal(page):
    deal(page, 5, "Highest")
    bid(page, "2")
    expect(page.locator("#round")).to_have_text("Round 2 of 5")
    page.go_back()
    expect(page.locator(".resume")).to_contain_text("Round 2")
    button(page, "Deal").click()
    link(page, "New game").click()
    expect(link(page, "Resume")).to_have_count(2)
    link(page, "Resume").last.click()
    expect(page.locator("#round")).to_have_text("Round 2 of 5")


def test_a_table_that_is_corrected_on_disk_is_asked_for_again(page, tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("prize,1,2\n1,oops,0\n2,0,1\n")
    deal(page, 2, "Your table…")
    page.locator("#table").set_input_files(table)
    button(page, "Deal").click()
    expect(page.get_by_role("alert")).to_contain_text("oops")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)

    table.write_text("prize,1,2\n1,1,0\n2,0,1\n")
    os.utime(table, (0, table.stat().st_mtime + 60))
    button(page, "Deal").click()
    expect(page.get_by_role("alert")).to_contain_text("The file has changed")
    page.locator("#table").set_input_files(table)
    button(page, "Deal").click()
    expect(page.locator(".name").first).to_have_text("table.csv")
