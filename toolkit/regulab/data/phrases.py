"""Small pieces of the notes and messages that users read."""

from collections.abc import Iterable


def some(names: Iterable[object], most: int = 4) -> str:
    """The first few of a list, for a message."""
    shown = [str(name)[:60] for name in names]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def counted(count: int, noun: str) -> str:
    """A number with its noun: 1 gene, 2,000 genes."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
