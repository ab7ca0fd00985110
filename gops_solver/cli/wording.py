"""The library's remedies, put in flags and commands."""

from gops_solver.support.remedies import Command, Option, Phrase, Wording


class _CommandLine(Wording):
    def option(self, option: Option) -> str:
        return option.as_typed

    def command(self, command: Command) -> str:
        return f"`{command.as_typed}`"

    def template(self, phrase: Phrase) -> str:
        return phrase.template


worded = _CommandLine()
