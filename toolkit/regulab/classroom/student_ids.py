"""How student ids are compared."""

from regulab.runtime import InputError


def id_key(student: str) -> str:
    """An id without the letter case and surrounding space, which never matter."""
    if not (key := str(student).strip().casefold()):
        raise InputError('Give your student id, as in STUDENT_ID = "ab123".')
    return key
