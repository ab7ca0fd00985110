"""What the command line and the page need beyond `gops_solver` itself. It is public, and `frontend.pyi` lists it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__package__, __file__)
