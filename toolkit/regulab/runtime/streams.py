"""A random stream for each purpose, so that changing one setting disturbs no other draw."""

import zlib
from numbers import Integral

import numpy as np

from regulab.runtime.errors import InputError


def check_seed(seed: int) -> None:
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number, 0 or above, not {seed!r}.")


def stream(seed: int, purpose: str, *place: int) -> np.random.Generator:
    check_seed(seed)
    key = (zlib.crc32(purpose.encode()), *place)
    return np.random.default_rng(np.random.SeedSequence(int(seed), spawn_key=key))
