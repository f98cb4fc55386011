"""Keeps slow results between builds, for as long as the code and data behind them stay the same."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import joblib

from regulab.datasets.download import SOURCES, DataUnavailable, fetch, is_missing
from website import ROOT

FOLDER = ROOT / "website/.cache"
_CODE = ("toolkit/regulab/**/*.*", "synthetic/*.toml", "website/kernel.py")
_MOST_BYTES = "200M"
Result = TypeVar("Result")


def download_data() -> None:
    """Before anything is computed, since what is missing decides which results still hold."""
    for name in SOURCES:
        try:
            fetch(name)
        except DataUnavailable as error:
            print(f"Going on without {name}. {error}")


def cached(function: Callable[..., Result], *arguments: Any) -> Result:
    """What the function returns, from an earlier build if it can be."""
    module = inspect.getmodule(function)
    assert module is not None
    stamp = _toolkit_stamp(), inspect.getsource(module), function.__name__
    memory = joblib.Memory(FOLDER, verbose=0)
    result = memory.cache(_call, ignore=["function"])(function, stamp, arguments)
    memory.reduce_size(_MOST_BYTES)
    return result


def _call(function: Callable[..., Result], stamp: object, arguments: tuple) -> Result:
    return function(*arguments)


@cache
def _toolkit_stamp() -> str:
    files = sorted(path for pattern in _CODE for path in ROOT.glob(pattern))
    contents = [path.read_bytes() for path in files if "__pycache__" not in path.parts]
    return joblib.hash([contents, [name for name in SOURCES if is_missing(name)]])
