"""The two differential equations and the response function that joins them."""

from regulab.kinetics.equations import relax, response, transcribe, translate

__all__ = ["relax", "response", "transcribe", "translate"]
