"""The version that every table format but CSV carries."""

import re

from gops_solver.support.errors import InputError, quoted

VERSION = 1
STAMP = f"gops table, format version {VERSION}"


def check_version(version: object) -> None:
    if version not in (VERSION, str(VERSION)):
        raise InputError(
            f"its format version is {quoted(version).removesuffix('.0')}, and this release reads version {VERSION}. "
            "Upgrade gops-solver, or export the table again."
        )


def check_stamp(text: str) -> None:
    """Check the version in a comment. A file written by hand has none."""
    if stamp := re.search(r"gops table, format version (\d+)", text):
        check_version(stamp[1])
