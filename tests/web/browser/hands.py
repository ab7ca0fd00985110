"""What a user does on the page."""


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def link(place, name):
    return place.get_by_role("link", name=name, exact=True)


def choose(page, *choices):
    for choice in choices:
        page.get_by_role("radio", name=choice, exact=True).check()


def type_over(field, text):
    """Key by key, in place of what the field holds."""
    field.click()
    field.page.keyboard.press("ControlOrMeta+a")
    field.page.keyboard.type(text)


def choose_rules(page, deck, *choices):
    """`deck` is a number of cards, or prizes to type. The aim is points and ties split, unless chosen otherwise."""
    if isinstance(deck, int):
        page.get_by_label("Deck").select_option(str(deck))
    else:
        type_over(page.get_by_label("Other prizes"), deck)
    aim = [] if "To win" in choices else ["For points"]
    ties = [] if {"Carry", "Discard"} & set(choices) else ["Split"]
    choose(page, *aim, *ties, *choices)


def deal(page, deck, *choices):
    page.goto("/#/play")
    choose_rules(page, deck, *choices)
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
