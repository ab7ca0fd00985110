"""The library's remedies, put in the words of the page. A flag shows only within a whole command to paste."""

from gops_solver.frontend import Command, Option, Phrase, Wording

# For each rule that the page has a control for: its name, and how a value is said.
_CONTROLS = {
    "cards": ("the number of cards", "{} cards"),
    "objective": ("the aim", 'the aim "{}"'),
    "ties": ("the tie rule", 'the tie rule "{}"'),
    "order": ("the order of the prizes", "{} order"),
    "prize_deck": ("the list of prizes", "the prizes {}"),
}
# The options that the page has no control for, as each fits into the remedies that name it.
_TERMINAL_ONLY = {
    "cache": "cache folder",
    "jobs": "jobs in a terminal",
    "keep": "a trimmed table, solved in a terminal",
    "memory": "an option",
}


class _Page(Wording):
    def option(self, option: Option) -> str:
        if option.name in _TERMINAL_ONLY:
            return _TERMINAL_ONLY[option.name]
        setting = option.name.replace("_", " ") + " setting"
        alone, with_value = _CONTROLS.get(option.name, (setting, setting + " {}"))
        return alone if option.value is None else with_value.format(option.value)

    def command(self, command: Command) -> str:
        return f"`{command.as_typed}`"

    def template(self, phrase: Phrase) -> str:
        return phrase.page or phrase.template


worded = _Page()
