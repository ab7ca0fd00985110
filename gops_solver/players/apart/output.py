"""What a program writes to its stderr. It is always read, since a full pipe would stall the program."""

import codecs
import io
import os
import sys
import threading
from contextlib import suppress

_KEPT_CHARACTERS = 2000


class Output:
    """The text is passed on to our stderr, or else its beginning and its end are kept."""

    def __init__(self, stream: io.BufferedReader, keep: bool) -> None:
        self.bytes_kept = 0
        """All that was not passed on, counted in full."""
        self.beginning = ""
        self.end = ""
        self._keep = keep
        self._reader = threading.Thread(target=self._read, args=(stream,), daemon=True)
        self._reader.start()

    def finish(self, seconds: float) -> None:
        if self._reader is not threading.current_thread():  # garbage is collected in any thread
            self._reader.join(seconds)

    def _read(self, stream: io.BufferedReader) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with stream:
            while chunk := stream.read1():
                text = decoder.decode(chunk).replace(os.linesep, "\n")
                if self._keep:
                    self.bytes_kept += len(chunk)
                    self.beginning = (self.beginning + text)[:_KEPT_CHARACTERS]
                    self.end = (self.end + text)[-_KEPT_CHARACTERS:]
                else:
                    _pass_on(text)


def _pass_on(text: str) -> None:
    """Through `sys.stderr`, so that the text also shows in a notebook and above a progress bar."""
    with suppress(OSError, ValueError, AttributeError):  # with no stderr, the program must still not block
        sys.stderr.write(text)
