"""What a user does on the page."""


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def link(place, name):
    return place.get_by_role("link", name=name, exact=True)


def choose_rules(page, cards, *choices):
    page.get_by_label("Deck").select_option(str(cards))
    for choice in choices:
        page.get_by_role("radio", name=choice, exact=True).check()


def deal(page, cards, *choices):
    page.goto("/#/play")
    choose_rules(page, cards, *choices)
    button(page, "Deal").click()


def bid(page, card):
    button(page, f"Bid the {card}").click()


def upload(page, field, name, text):
    page.locator(field).set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def stop_timers(page):
    """Until the next load, no moment passes for the page: however slow the machine, a second press is a quick one."""
    page.evaluate("() => { window.setTimeout = () => {}; }")


def centre(control):
    """Where to press it with a mouse or a finger that does not wait for the page."""
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
