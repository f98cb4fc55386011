"""For teaching: exercise checks, personal data, and setting up and grading a course."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
