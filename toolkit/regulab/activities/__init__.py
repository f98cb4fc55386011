"""Gene-specific TF activities from expression and binding (Sanguinetti et al., 2006).

To read the model, start with kalman.py, then posterior.py. fit.py joins the pieces.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
