"""The library's remedies, put in the words of the page. They never name a flag."""

from gops_solver.remedies import Command, Option, Phrase, Wording

# For each rule that the page has a control for: its name, and how a value is said.
_CONTROLS = {
    "cards": ("the number of cards", "{} cards"),
    "objective": ("the aim", 'the aim "{}"'),
    "ties": ("the tie rule", 'the tie rule "{}"'),
    "order": ("the order of the prizes", "{} order"),
}


class _Page(Wording):
    def option(self, option: Option) -> str:
        setting = option.name.replace("_", " ") + " setting"
        alone, with_value = _CONTROLS.get(option.name, (setting, setting + " {}"))
        return alone if option.value is None else with_value.format(option.value)

    def command(self, command: Command) -> str:
        details = [str(command.rules)] if command.rules else []
        details += map(self.option, command.options)
        return f"`gops {command.name}`" + (f" ({'; '.join(details)})" if details else "")

    def template(self, phrase: Phrase) -> str:
        return phrase.page or phrase.template


worded = _Page()
