"""The API reference: a page for each package, which autodoc fills from the docstrings."""

import importlib
import inspect
import re
import sys
from pathlib import Path
from typing import Any, get_origin

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.pycode import ModuleAnalyzer
from sphinx.util.typing import stringify_annotation

import regulab as rl
from website import pages


def write(sources: Path) -> None:
    """Write the pages into `sources`. A name stands under the shortest path that reaches it."""
    for package, names in _public_names().items():
        title = f"rl.{package}"
        summary = inspect.getdoc(importlib.import_module(f"regulab.{package}")) or ""
        lines = [title, "=" * len(title), "", summary, ""]
        names = dict(sorted(names.items(), key=lambda item: not inspect.isroutine(item[1])))
        lines += [".. list-table::", "   :class: summary", ""]
        for name, thing in names.items():
            lines += [f"   * - :py:obj:`~{name}`", f"     - {_docstring(name, thing)[0]}"]
        for name, thing in names.items():
            lines += ["", _entry(name, thing)]
        pages.write(sources / "reference" / f"{package}.rst", "\n".join(lines))


def setup(app: Sphinx) -> None:
    """As a Sphinx extension, show the docstrings as `help()` has them read."""
    app.connect("autodoc-process-docstring", _allow_plurals_of_code)
    app.connect("autodoc-process-docstring", _allow_colons, priority=100)  # before napoleon
    app.connect("doctree-resolved", _shorten_array_types)


def _allow_plurals_of_code(*event: Any) -> None:
    lines = event[-1]
    lines[:] = [re.sub(r"(`\w+`)(?=s\b)", r"\1\\ ", line) for line in lines]


def _allow_colons(app: Sphinx, kind: str, *event: Any) -> None:
    """napoleon takes what stands before a property's first colon for its type, so give it none."""
    if kind in ("property", "attribute") and (lines := event[-1]) and lines[0]:
        lines[0] = f": {lines[0]}"


def _shorten_array_types(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Leave out what is in the brackets of `ndarray[tuple[Any, ...], dtype[floating[Any]]]`."""
    for line in [*tree.findall(nodes.TextElement)]:
        kept: list[nodes.Node] = []
        depth = 0
        for node in line.children:
            text = node.astext()
            if depth or (text == "[" and kept and kept[-1].astext().endswith("ndarray")):
                depth += text.count("[") - text.count("]")
            else:
                kept.append(node)
        line.children = kept


def _public_names() -> dict[str, dict[str, object]]:
    top = {name: getattr(rl, name) for name in vars(rl)["__all__"]}
    packages = {name: thing for name, thing in top.items() if inspect.ismodule(thing)}
    names: dict[str, dict[str, object]] = {name: {} for name in packages}
    for name, thing in top.items():
        if name not in packages:
            names.setdefault(thing.__module__.split(".")[1], {})[f"regulab.{name}"] = thing
    seen = {id(thing) for thing in top.values()}
    for package, module in packages.items():
        for name in module.__all__:
            if id(thing := getattr(module, name)) not in seen:
                seen.add(id(thing))
                names[package][f"regulab.{package}.{name}"] = thing
    return names


def _entry(name: str, thing: object) -> str:
    if inspect.ismodule(thing):
        return f".. automodule:: {name}"
    if inspect.isclass(thing):
        return f".. auto{'exception' if issubclass(thing, BaseException) else 'class'}:: {name}"
    if inspect.isroutine(thing):
        return f".. autofunction:: {name}"
    return _constant(name, thing)


def _constant(name: str, thing: object) -> str:
    words = _docstring(name, thing)
    if get_origin(thing):
        lines = [f".. py:type:: {name}", f":canonical: {stringify_annotation(thing, 'smart')}"]
    elif isinstance(thing, dict):
        lines = [f".. py:data:: {name}", ":type: dict"]
        words += ["", "Its keys: " + ", ".join(f"`{key!r}`" for key in thing) + "."]
    else:
        lines = [f".. py:data:: {name}", f":value: {thing!r}"]
    return "\n   ".join([*lines, "", *words])


def _docstring(name: str, thing: object) -> list[str]:
    """A constant's stands under its assignment, where autodoc misses it if it was imported."""
    if inspect.ismodule(thing) or inspect.isclass(thing) or inspect.isroutine(thing):
        lines = (inspect.getdoc(thing) or "").splitlines()
    else:
        short = name.rpartition(".")[2]
        lines = [
            line
            for path, module in sorted(sys.modules.items())
            if path.startswith("regulab.") and vars(module).get(short) is thing
            for line in ModuleAnalyzer.for_module(path).find_attr_docs().get(("", short), [])
        ]
    _allow_plurals_of_code(lines)
    return lines or [""]
