"""A result in, matplotlib axes out. Every function takes `ax`, and opens a figure without it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
