"""Saving a Matplotlib figure."""

import io
import warnings

from matplotlib import rc_context
from matplotlib.figure import Figure

_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def figure_bytes(figure: Figure, suffix: str, title: str, dpi: int) -> bytes:
    """The content of a file with that ending. With no date and no random names, one result gives one file."""
    image, kind = io.BytesIO(), suffix.lower().removeprefix(".")
    with rc_context({"svg.hashsalt": "gops"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script that the font lacks
        figure.savefig(image, format=kind, dpi=dpi, metadata={"Title": title, **_NO_DATE.get(kind, {})})
    return image.getvalue()
