"""The library's remedies, put in flags and commands."""

from gops_solver.remedies import Command, Option, Phrase, Wording


class _CommandLine(Wording):
    def option(self, option: Option) -> str:
        flag = "--" + option.name.replace("_", "-")
        return flag if option.value is None or option.value is True else f"{flag} {option.value}"

    def command(self, command: Command) -> str:
        flags = map(self.option, [*command.rule_options, *command.options])
        return f"`{' '.join(['gops', command.name, *flags])}`"

    def template(self, phrase: Phrase) -> str:
        return phrase.template


worded = _CommandLine()
