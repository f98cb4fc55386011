"""Every control of every app, moved by one step: from Python, and with the keyboard in Chromium."""

import statistics
import time
from functools import partial

from cases._kernels import lab
from harness import case

import regulab as rl

APPS = sorted(set(rl.apps.__all__) - {"App", "wait_for_all"})
WATCH = """app => {
    addEventListener('keydown', () => { window.moved = performance.now(); window.shown = 0 }, true);
    app.addEventListener('load', () => { window.shown = performance.now() }, true) }"""
# Some sliders change no picture, and give a time below zero.
QUIET = """() => performance.now() - Math.max(window.shown, window.moved) > 700
    && !document.querySelector('[data-state=working]') && (window.shown - window.moved) / 1000"""


def _summary(seconds, kind):
    slowest = max(seconds, key=seconds.get)
    remark = f"median of {len(seconds)} {kind}; slowest: {slowest}, {seconds[slowest]:.2f} s"
    return statistics.median(seconds.values()), remark


def _other_value(control):
    """A trait and its next value, or None for free text and files."""
    if control.has_trait("options"):
        if isinstance(control.index, tuple):
            return "index", control.index[:-1] or (0,)
        if len(control.options) > 1:
            return "index", (control.index + 1) % len(control.options)
    elif control.has_trait("min"):
        step = control.step if control.value < control.max else -control.step
        return "value", control.value + step
    elif isinstance(control.value, bool):
        return "value", not control.value
    return None


def _in_python(name):
    app = getattr(rl.apps, name)()

    def finish():
        if not app.automatic:
            app.refresh()
        app.wait()

    def move_each():
        seconds = {}
        for key, control in app.controls.items():
            if change := _other_value(control):
                before, start = control.value, time.perf_counter()
                setattr(control, *change)
                try:
                    finish()
                    seconds[key] = time.perf_counter() - start
                except rl.InputError:
                    pass
                control.value = before
                finish()
        return _summary(seconds, "controls")

    finish()
    return move_each


def _in_browser(name):
    notebook = lab()[0]("bench.ipynb")
    notebook.run(f"import regulab as rl\napp = rl.apps.{name}()\napp")
    notebook.run("app.wait()", cell=1)
    notebook.app.evaluate(WATCH)

    def move_each():
        seconds = {}
        for slider in notebook.app.locator(".regulab-control:has([type=range]):visible").all():
            handle = slider.get_by_role("slider")
            at_end = handle.input_value() == handle.get_attribute("max")
            label = slider.locator("label").inner_text()
            notebook.app.get_by_text(label, exact=True).scroll_into_view_if_needed()
            handle.press("ArrowLeft" if at_end else "ArrowRight")
            seconds[label] = notebook.page.wait_for_function(QUIET, polling=250).json_value()
        return _summary({label: took for label, took in seconds.items() if took > 0}, "sliders")

    return move_each


for _name in APPS:
    _label = f"{_name}: one control moved"
    globals()[f"python_{_name}"] = case(_label, repeats=1)(partial(_in_python, _name))
    if _name not in ("Designer", "LabGame", "OwnData"):  # these compute only at a button's press
        _label = f"{_name} in Chromium: key press to last picture"
        globals()[f"browser_{_name}"] = case(_label, repeats=1)(partial(_in_browser, _name))
