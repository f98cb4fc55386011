"""Infer gene regulation from expression time series.

Names load on first use, so importing the package costs no numba, matplotlib or widgets.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
