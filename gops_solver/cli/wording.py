"""The library's remedies, put in flags and commands."""

from gops_solver.support.remedies import CommandLine

worded = CommandLine()
