"""The one way in which regulab compiles a function with numba."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    # No more than this. With "nnan" or "ninf" a sampler would miss a step that went wrong, and
    # with "reassoc" a fresh kernel and a cached one round differently: one seed, two results.
    "fastmath": {"contract"},
}
# numba does not document these. They leave out wrappers and reference counts, and only save time.
_OPTIONS |= {"no_cfunc_wrapper": True}
_INTERNAL: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "_nrt": False}


@cache
def _cache_folder(package: str) -> str:
    """A folder named for all the source that the package's kernels may use.

    numba watches only a function's own file, and would keep callers of an edited kernel.
    """
    names = package.split(".")[1:]
    enclosing = [_PACKAGE.joinpath(*names[: depth + 1]) for depth in range(len(names))]
    digest = hashlib.sha256()
    for folder in (_PACKAGE / "runtime", _PACKAGE / "kinetics", *enclosing):
        for path in sorted(folder.glob("*.py")):
            digest.update(path.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("regulab")
    return str(Path(root, "kernels", f"{names[-1]}-{digest.hexdigest()[:16]}"))


def kernel(function: Function) -> Function:
    """Compile on first call, keep the result on disk, and release the GIL while running."""
    config: Any = numba.config
    package = function.__module__.rpartition(".")[0]
    # numba reads this setting while it decorates, so other users of numba keep their own cache.
    previous, config.CACHE_DIR = config.CACHE_DIR, _cache_folder(package)
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    finally:
        config.CACHE_DIR = previous


def part(function: Function) -> Function:
    """A piece of a kernel. Python cannot call it, which saves much of the time to compile it."""
    return cast(Function, numba.njit(**_INTERNAL)(function))


def inlined(function: Function) -> Function:
    """A few operations, merged into the calling kernel. Python can call them too, on arrays."""
    return cast(Function, register_jitable(forceinline=True, **_INTERNAL)(function))
