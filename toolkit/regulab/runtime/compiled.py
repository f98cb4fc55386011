"""The one way in which regulab compiles a function with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from regulab.runtime.kernel_cache import cache_for
from regulab.runtime.part_compiler import PartCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    # No more than this. With "nnan" or "ninf" a sampler would miss a step that went wrong, and
    # with "reassoc" a fresh kernel and a cached one round differently: one seed, two results.
    "fastmath": {"contract"},
}
# numba does not document these. They leave out wrappers and reference counts, and only save time.
_OPTIONS |= {"no_cfunc_wrapper": True}
_INTERNAL: dict[str, Any] = _OPTIONS | {
    "no_cpython_wrapper": True,
    "_nrt": False,
    "pipeline_class": PartCompiler,
}


def kernel(function: Function) -> Function:
    """Compile on first call, keep the result on disk, and release the GIL while running."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = cache_for(function)
    return cast(Function, dispatcher)


def part(function: Function) -> Function:
    """A piece of a kernel. Python cannot call it, which saves much of the time to compile it."""
    return cast(Function, numba.njit(**_INTERNAL)(function))


def inlined(function: Function) -> Function:
    """A few operations, merged into the calling kernel. Python can call them too, on arrays."""
    return cast(Function, register_jitable(forceinline=True, **_INTERNAL)(function))
