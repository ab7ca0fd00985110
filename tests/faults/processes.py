"""Commands in forked processes, which start in a moment because everything is loaded already."""

import ctypes
import json
import multiprocessing
import os
import resource
import signal
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from gops_solver import GopsError
from gops_solver.cli.app import main

HANG_SECONDS = 120


@dataclass
class Ending:
    answer: object  # the JSON on stdout, or None after an error
    error: str


def limit_file_size(size):
    """Writes past this size fail, as they do on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def limit_open_files(more):
    """Allow so many files beyond those that are open already."""
    limit = len(os.listdir("/proc/self/fd")) + more  # noqa: PTH208
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))


def obey_permissions():
    """Root may write anywhere, until it gives up its Linux capabilities."""
    if os.geteuid() == 0:
        header, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        set_securebits, not_regained_by_exec = 28, 1
        assert ctypes.CDLL(None).prctl(set_securebits, not_regained_by_exec, 0, 0, 0) == 0
        assert ctypes.CDLL(None).capset(header, none) == 0


def die_before_a_rename():
    """The worst moment for a kill: a file is written in full, and has not yet taken its place."""
    Path.replace = lambda *_: os.kill(os.getpid(), signal.SIGKILL)


def command(*arguments):
    def run():
        sys.argv = ["gops", *map(str, arguments), "--json"]
        main()

    return run


def call(function):
    """A call of the Python API, made to end as a command does."""

    def run():
        try:
            print(json.dumps(function()))
        except GopsError as error:
            sys.exit(f"Error: {error}")

    return run


class Process:
    def __init__(self, run, before=lambda: None):
        self.logs = tempfile.TemporaryFile("w+"), tempfile.TemporaryFile("w+")  # noqa: SIM115

        def child():
            for number, log in enumerate(self.logs, 1):
                os.dup2(log.fileno(), number)
            before()
            run()

        sys.stdout.flush()
        self.process = multiprocessing.get_context("fork").Process(target=child)
        self.process.start()

    def kill(self):
        self.process.kill()
        self.process.join()

    def must_die(self):
        self.process.join(HANG_SECONDS)
        assert self.process.exitcode == -signal.SIGKILL

    def end(self):
        """Wait for an answer or for one clear error. Anything else fails."""
        self.process.join(HANG_SECONDS)
        if self.process.is_alive():
            self.kill()
            raise AssertionError("it hung")
        for log in self.logs:
            log.seek(0)
        output, notes = (log.read() for log in self.logs)
        assert "Traceback" not in notes, notes
        if self.process.exitcode == 0:
            return Ending(json.loads(output), "")
        assert self.process.exitcode in (1, 2) and notes.count("Error: ") == 1, (self.process.exitcode, notes)
        return Ending(None, notes.partition("Error: ")[2])
