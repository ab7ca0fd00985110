"""Following a real game, on a phone."""

from playwright.sync_api import expect

from .hands import button, centre, choose, choose_rules, link, stop_timers


def start(phone, cards, *choices):
    phone.goto("/#/follow")
    choose_rules(phone, cards, *choices)
    button(phone, "Start").tap()


def tap(phone, **cards):
    for side, card in cards.items():
        button(phone.locator(f"#{side}"), card).tap()


def test_a_game_is_followed_through_undo_a_reload_and_a_restart_into_the_review(phone, server):
    score = phone.locator("#score")
    start(phone, 4, "Carry")
    tap(phone, prizes="3")
    mix = phone.request.get("/api/position?cards=4&ties=carry&showing=3").json()["mine"]
    expect(phone.locator(".share")).to_have_text([f"{share:.0%}" for share in mix.values()])
    tap(phone, mine="2", theirs="2")
    expect(score).to_have_text("You 0 They 0 Pot 3")

    tap(phone, prizes="4", theirs="4")
    expect(phone.locator("#step")).to_have_text("They bid the 4. Now tap your bid.")  # a drawn card would go untold
    tap(phone, mine="3")
    expect(score).to_have_text("You 0 They 7")
    button(phone, "Undo").tap()
    expect(phone.locator("#step")).to_have_text("They bid the 4. Now tap your bid.")
    expect(score).to_have_text("You 0 They 0 Pot 3")
    button(phone, "Undo").tap()
    tap(phone, mine="4", theirs="ace")
    button(phone, "Undo").tap()
    expect(phone.locator("#step")).to_have_text("You bid the 4. Now tap their bid.")
    phone.reload()
    tap(phone, theirs="3")
    expect(score).to_have_text("You 7 They 0")

    server.stop()
    tap(phone, prizes="ace", mine="ace", theirs="4")
    link(phone, "New game").tap()
    link(phone, "Resume").tap()
    expect(score).to_have_text("You 7 They 0 before round 3")
    phone.goto("/static/icon.svg")  # the browser has it at hand, and the game's address is gone as with a closed tab
    server.start()
    phone.goto("/#/follow")
    expect(phone.locator(".resume")).to_contain_text("Round 4, at 7 to 1")
    link(phone, "Resume").tap()
    expect(score).to_have_text("You 7 They 1")
    phone.route("**/api/follow?*", lambda route: route.abort(), times=1)
    tap(phone, mine="3", theirs="ace")  # the last prize shows by itself
    button(phone, "Try again").tap()
    link(phone, "Review the game").tap()
    expect(phone.locator(".result b")).to_have_text("9 : 1")


def test_a_card_is_drawn_from_the_mix_and_a_fixed_order_needs_no_tap_and_no_server(phone, server):
    mix = phone.request.get("/api/position?cards=5&order=descending").json()["mine"]
    likely = [card for card, share in mix.items() if share]
    assert 1 < len(likely) < 5
    start(phone, 5, "Descending")
    for chance, card in ((0, likely[0]), (0.999999, likely[-1])):
        phone.evaluate(f"() => {{ Math.random = () => {chance}; }}")
        button(phone, "Draw a card from the mix").tap()
        assert f"&mine={card}&" in phone.url
        button(phone, "Undo").tap()
    tap(phone, mine="5", theirs="ace")
    expect(phone.locator("#prizes [aria-pressed=true]")).to_have_text("4")

    server.stop()
    tap(phone, mine="4", theirs="2")
    tap(phone, mine="3", theirs="5")
    expect(phone.locator("#score")).to_have_attribute("aria-busy", "true")
    server.start()
    expect(phone.locator("#score")).to_have_text("You 9 They 3")


def test_double_taps_enter_each_card_once_and_a_forgotten_tie_rule_is_corrected(phone):
    start(phone, 4)
    expect(button(phone.locator("#prizes"), "3")).to_be_enabled()
    for place in [centre(button(phone.locator(side), "3")) for side in ("#prizes", "#mine", "#theirs")]:
        phone.touchscreen.tap(*place)
        phone.touchscreen.tap(*place)
    expect(phone.locator("#round")).to_have_text("Round 2 of 4")
    assert "&prizes=3&mine=3&theirs=3&" in phone.url
    expect(phone.locator("#score")).to_have_text("You 1.5 They 1.5")
    phone.get_by_text("Correct the rules").tap()
    choose(phone, "Carry")
    expect(phone.locator("#score")).to_have_text("You 0 They 0 Pot 3")


def test_a_doubled_enter_enters_no_bid_for_the_next_round(page):
    page.goto("/#/follow?game=one&cards=4&order=ascending")
    button(page.locator("#mine"), "2").click()
    stop_timers(page)
    button(page.locator("#theirs"), "3").press("Enter")
    expect(page.locator("#score")).to_have_text("You 0 They 1")
    page.keyboard.press("Enter")
    assert "&mine=2&theirs=3&" in page.evaluate("location.hash")


def test_without_a_table_the_score_is_kept_and_the_advice_announced(phone):
    start(phone, 14)
    tap(phone, prizes="queen", mine="queen", theirs="ace")
    tap(phone, prizes="5")
    expect(phone.locator("#step")).to_contain_text("advice begins in round 8")
    expect(phone.locator("#score")).to_have_text("You 12 They 0")


def test_a_new_tab_resumes_the_game_and_an_old_address_does_not_rewind_it(phone):
    start(phone, 4)
    tap(phone, prizes="3")
    old_address = phone.url
    tap(phone, mine="4", theirs="2")
    expect(phone.locator("#score")).to_have_text("You 3 They 0")
    for address in ("/#/follow", old_address):
        new_tab = phone.context.new_page()
        new_tab.goto(address)
        if address != old_address:
            link(new_tab, "Resume").tap()
        expect(new_tab.locator("#score")).to_have_text("You 3 They 0")


def test_the_state_of_the_game_is_in_sight_beside_one_recommendation(phone):
    standing = phone.locator("#standing")
    start(phone, 3, "To win")
    tap(phone, prizes="2")
    expect(standing).to_have_text("The game is even.")
    tap(phone, mine="ace", theirs="2")
    tap(phone, prizes="3")
    expect(standing).to_contain_text("The game is lost against best play.")
    expect(phone.locator(".share.likely")).to_have_text(["100%"])
    tap(phone, mine="2", theirs="3")
    expect(standing).to_have_text("The game is lost, whatever is bid.")
    expect(phone.locator(".share.likely")).to_have_count(0)

    phone.goto("/#/follow?game=behind&rules=gops&prizes=K,Q,J,10&mine=A,2,3&theirs=2,3,4")
    expect(standing).to_have_text("The game is all but lost.")
    phone.goto("/#/follow?game=won&rules=gops&prizes=K,Q,J,10&mine=2,3,4,5&theirs=A,2,3,4")
    expect(standing).to_have_text("The game is won, whatever is bid.")
    expect(phone.locator(".pad")).to_be_in_viewport(ratio=1)


def test_prizes_that_are_negative_zero_or_repeated_are_followed_and_reviewed(phone):
    score = phone.locator("#score")
    start(phone, "3,3,-2..0", "Carry")
    expect(phone.locator("#prizes button")).to_have_text(["−2", "−1", "0", "3", "3"])
    tap(phone, prizes="0", mine="1", theirs="2")
    expect(phone.locator("#step")).to_contain_text("Nothing was at stake")
    tap(phone, prizes="−2", mine="3", theirs="3")
    expect(score).to_have_text("You 0 They 0 Pot −2")
    tap(phone, prizes="−1", mine="2", theirs="4")
    expect(score).to_have_text("You −3 They 0")
    tap(phone, mine="5", theirs="1")  # either 3 is the same, so it shows by itself
    tap(phone, mine="4", theirs="5")
    link(phone, "Review the game").tap()
    expect(phone.locator(".result b")).to_have_text("0 : 3")
    expect(phone.locator("#every-round .red")).to_have_text(["0", "−2", "−1 − 2", "3", "3"])
