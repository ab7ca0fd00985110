"""Messages that name options and commands as data, so that each front end can word them for its own users.

    Phrase("Take it out, or use {}.", RuleOption("cards", 13))

reads "use `Rules(cards=13)`" in Python, "use --cards 13" on the command line, and "use 13 cards" on the page.
"""

import os
import shlex
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self


def shell_word(text: str) -> str:
    """The text as it can be pasted into this system's shell."""
    import subprocess  # every process of a bot's file imports this module

    return subprocess.list2cmdline([text]) if os.name == "nt" else shlex.quote(text)


@dataclass(frozen=True)
class Option:
    """An argument by its Python name, with the value to give it if there is one."""

    name: str
    value: object = None

    @property
    def as_typed(self) -> str:
        """As a flag on the command line."""
        flag = "--" + self.name.replace("_", "-")
        text = ",".join(map(str, self.value)) if isinstance(self.value, tuple) else str(self.value)
        return flag if self.value is None or self.value is True else f"{flag} {shell_word(text)}"


class RuleOption(Option):
    """A field of `Rules`."""


class Command:
    """Something to run: a command and the function of the same name, with its `Rules` if they matter."""

    given_cache: ClassVar[os.PathLike[str] | None] = None
    """The `--cache` of the running command, which sets this. Every command that can be pasted repeats it."""

    def __init__(self, name: str, rules: Any = None, **options: object) -> None:
        self.name = name
        self.rules = rules
        self.options = [Option(name, value) for name, value in options.items()]

    @property
    def rule_options(self) -> list[RuleOption]:
        """The rules that differ from the defaults."""
        if self.rules is None:
            return []
        given = [(field, getattr(self.rules, field.name)) for field in fields(self.rules)]
        return [RuleOption(field.name, value) for field, value in given if value != field.default]

    @property
    def as_typed(self) -> str:
        """As it can be pasted into a terminal."""
        options = [*self.rule_options, *self.options]
        is_whole = self.rules is not None or self.name == "cache"  # any other is only mentioned
        if is_whole and self.given_cache:
            options.append(Option("cache", self.given_cache))
        return " ".join(["gops", self.name, *(option.as_typed for option in options)])


class Wording:
    """How options and commands are put to a Python user. The command line and the page each have a subclass."""

    def option(self, option: Option) -> str:
        if isinstance(option, RuleOption):
            return f"`Rules.{option.name}`" if option.value is None else f"`Rules({_keyword(option)})`"
        return f"`{option.name}`" if option.value is None else f"`{_keyword(option)}`"

    def command(self, command: Command) -> str:
        arguments = [_keyword(option) for option in command.options]
        if command.rules is not None:
            arguments.insert(0, f"Rules({', '.join(map(_keyword, command.rule_options))})")
        return f"`{command.name}({', '.join(arguments)})`" if arguments else f"`{command.name}`"

    def template(self, phrase: "Phrase") -> str:
        return phrase.python or phrase.template

    def __call__(self, message: object) -> str:
        """The text of a phrase, of an error, or of anything else."""
        match message:
            case Phrase():
                return self.template(message).format(*map(self, message.parts))
            case Option():
                return self.option(message)
            case Command():
                return self.command(message)
            case BaseException(args=[Phrase() as phrase]):
                return self(phrase)
        return str(message)


class CommandLine(Wording):
    """In flags and commands."""

    def option(self, option: Option) -> str:
        return option.as_typed

    def command(self, command: Command) -> str:
        return f"`{command.as_typed}`"

    def template(self, phrase: "Phrase") -> str:
        return phrase.template


def _keyword(option: Option) -> str:
    return f"{option.name}={option.value!r}"


class Phrase(str):
    """A string, worded for Python, that keeps its template and parts for the other front ends.

    Each `{}` of the template takes a part: an `Option`, a `Command`, another phrase, an error or any plain value. A
    user's text must be a part, since it may hold braces. Putting a phrase into an f-string loses its parts.
    `python` and `page` replace the template where that front end needs another sentence, not just other names.
    """

    template: str
    parts: tuple[object, ...]
    python: str
    page: str

    def __new__(cls, template: str, *parts: object, python: str = "", page: str = "") -> Self:
        phrase = super().__new__(cls, (python or template).format(*map(Wording(), parts)))
        phrase.template = template
        phrase.parts = parts
        phrase.python = python
        phrase.page = page
        return phrase

    def __getnewargs_ex__(self) -> tuple[tuple[object, ...], dict[str, str]]:
        return (self.template, *self.parts), {"python": self.python, "page": self.page}
