"""The main path in a stock Firefox, which Playwright cannot drive. It needs `pip install marionette-driver`."""

import shutil

import pytest

marionette_driver = pytest.importorskip("marionette_driver")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="Firefox is not on PATH.")


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def _when(self, condition, message):
        errors = marionette_driver.errors
        passing = errors.NoSuchElementException, errors.StaleElementException
        return marionette_driver.Wait(self.driver, 60, ignored_exceptions=passing).until(condition, message=message)

    def find(self, path):
        usable = f"({path})[not(@aria-disabled='true' or ancestor::*[@inert])]"
        return self._when(lambda driver: driver.find_element("xpath", usable), path)

    def press(self, name, within=""):
        self.find(f"{within}//*[self::a or self::button][@aria-label='{name}' or normalize-space()='{name}']").click()

    def choose(self, *names):
        for name in names:
            self.find(f"//label[span='{name}']/input").click()

    def type_over(self, label, text):
        self.find(f"//label[span='{label}']/input").click()
        control = marionette_driver.keys.Keys.CONTROL
        keys = self.driver.actions.sequence("key", "keyboard")
        keys.key_down(control).send_keys("a").key_up(control).send_keys(text).perform()

    def expect(self, selector, text):
        self._when(lambda driver: text in driver.find_element("css selector", selector).text, f"{selector}: {text}")


@pytest.fixture
def firefox(tmp_path_factory):
    log = tmp_path_factory.mktemp("firefox") / "log"
    driver = marionette_driver.marionette.Marionette(
        port=0, app="fxdesktop", bin=FIREFOX, headless=True, gecko_log=str(log)
    )
    driver.start_session()
    yield Firefox(driver)
    driver.quit()
    driver.cleanup()


def test_a_game_is_played_reviewed_explored_and_followed(server, port, firefox):
    page = f"http://127.0.0.1:{port}/"
    firefox.driver.navigate(page)
    firefox.type_over("Other prizes", "5,-2,0")
    firefox.choose("Listed", "Lowest")
    firefox.press("Deal")
    firefox.find("//input[@role='switch']").click()
    firefox.expect(".share.likely", "%")
    for card in 2, 3, 1:
        firefox.press(f"Bid the {card}")
    firefox.expect(".ending h2", "You win, 5 to −2")
    firefox.press("Review the game")
    firefox.expect(".result b", "5 : −2")
    firefox.press("Round 2")
    firefox.expect("#win .verdict", "The game is won")

    position = "mine=2,5,7,9,11,13&theirs=1,4,8,10,12,13&prizes=3,6,7,10,11,13&pot=5&showing=10&lead=12"
    firefox.driver.navigate(f"{page}#/explore?cards=13&ties=carry&{position}")
    firefox.expect("#win .value b", "+0.2591")
    firefox.type_over("Your lead", "-12")
    firefox.expect("#win .value b", "−0.8555")

    firefox.press("Follow")
    firefox.press("Start")
    for side, card in ("prizes", "king"), ("mine", "7"), ("theirs", "7"), ("prizes", "5"):
        firefox.press(card, within=f"//*[@id='{side}']")
    firefox.expect("#step", "Draw a card from the approximate mix")
    firefox.driver.refresh()
    firefox.expect("#score", "Pot 13")
