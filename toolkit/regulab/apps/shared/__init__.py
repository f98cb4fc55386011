"""What all apps are made of: one base class, one runner, one canvas and one look."""

from regulab.apps.shared.app import App, Settings, wait_for_all
from regulab.apps.shared.canvas import Canvas
from regulab.apps.shared.controls import (
    checkbox,
    choice,
    number,
    several,
    slider,
    steps,
    switch,
    text_box,
)
from regulab.apps.shared.look import Downloads, Note, folded, heading

__all__ = [
    "App",
    "Canvas",
    "Downloads",
    "Note",
    "Settings",
    "checkbox",
    "choice",
    "folded",
    "heading",
    "number",
    "several",
    "slider",
    "steps",
    "switch",
    "text_box",
    "wait_for_all",
]
