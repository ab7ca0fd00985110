"""The library's remedies, put in the words of the page. A flag is named only for what needs a terminal."""

from gops_solver.remedies import Command, Option, Phrase, Wording

# For each rule that the page has a control for: its name, and how a value is said.
_CONTROLS = {
    "cards": ("the number of cards", "{} cards"),
    "objective": ("the aim", 'the aim "{}"'),
    "ties": ("the tie rule", 'the tie rule "{}"'),
    "order": ("the order of the prizes", "{} order"),
}
_TERMINAL_ONLY = {"cache", "jobs", "keep", "memory"}


class _Page(Wording):
    def option(self, option: Option) -> str:
        if option.name in _TERMINAL_ONLY:
            return f"`{option.as_typed}`"
        setting = option.name.replace("_", " ") + " setting"
        alone, with_value = _CONTROLS.get(option.name, (setting, setting + " {}"))
        return alone if option.value is None else with_value.format(option.value)

    def command(self, command: Command) -> str:
        return f"`{command.as_typed}`"

    def template(self, phrase: Phrase) -> str:
        return phrase.page or phrase.template


worded = _Page()
