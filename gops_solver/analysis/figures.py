"""Matplotlib, imported so that no setting for windows can stop it, and the saving of a figure.

Every plot takes its Matplotlib names from here.
"""

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def _backend_set_aside() -> Iterator[None]:
    """Matplotlib's import fails on a backend that is not installed, and Jupyter names its own to every child.

    Files need no backend. One that works is set afterwards, for the caller's own plots.
    """
    backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
    try:
        yield
    finally:
        if backend is not None:
            os.environ["MPLBACKEND"] = backend
    if backend:
        with suppress(ValueError):
            rcParams["backend"] = backend


with _backend_set_aside():
    from matplotlib import rc_context, rcParams
    from matplotlib.axes import Axes
    from matplotlib.colors import LinearSegmentedColormap, to_hex
    from matplotlib.figure import Figure
    from matplotlib.patches import FancyBboxPatch

__all__ = ["Axes", "FancyBboxPatch", "Figure", "LinearSegmentedColormap", "figure_bytes", "rc_context", "to_hex"]

_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def figure_bytes(figure: Figure, suffix: str, title: str, dpi: int) -> bytes:
    """The content of a file with that ending. With no date and no random names, one result gives one file."""
    image = io.BytesIO()
    kind = suffix.lower().removeprefix(".")
    with rc_context({"svg.hashsalt": "gops"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script that the font lacks
        figure.savefig(image, format=kind, dpi=dpi, metadata={"Title": title, **_NO_DATE.get(kind, {})})
    return image.getvalue()
