"""Spread independent pieces of work over the cores that this process may really use."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")


@cache
def usable_cores() -> int:
    """The container's CPU quota, which on Binder is far below the host's core count."""
    return int(joblib.cpu_count())


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (SciPy has a BLAS of its own, found only once loaded)

    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[Any]:
    """Our matrices are small: more BLAS threads only compete with our own."""
    return _blas().limit(limits=1, user_api="blas")


def in_threads(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Yield `work(item)` in order. Items not yet begun are dropped if the caller stops early."""
    if min(usable_cores(), len(items)) <= 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(usable_cores()) as pool:
        yield from pool.map(work, items)
