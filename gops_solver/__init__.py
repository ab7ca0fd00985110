"""Goofspiel solved. The public API is what `__init__.pyi` lists, with `frontend` and `openspiel`."""

import lazy_loader

__version__ = "2.0.0"

# Each name is imported on first use, so that `gops --help` and games between heuristics do not wait for Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
