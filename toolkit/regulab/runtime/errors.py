"""Errors whose messages are written for the user."""


class RegulabError(Exception):
    """A problem that the message explains in full, so no traceback is needed."""


class InputError(RegulabError, ValueError):
    """A file, table or setting cannot be used. The message names the place and the mend."""


class Cancelled(RegulabError):
    """Raise this from a progress callback to stop the work that called it."""
