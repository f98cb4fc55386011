"""The tables that every method takes, and the readers that make them from files."""

from regulab.data.expression import Expression, FloatArray

__all__ = ["Expression", "FloatArray"]
