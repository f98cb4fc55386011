"""What every app in regulab.apps has to do, without a browser."""

import gc
import io
import weakref

import ipywidgets as widgets
import numpy as np
import pytest
from PIL import Image

import regulab as rl
from regulab.apps import stress_test, two_models

pytestmark = pytest.mark.slow

APPS = sorted(set(rl.apps.__all__) - {"App", "wait_for_all"})
# Where the other controls stand while one is tried: the defaults would take far longer.
LIGHT = {
    "NarrowingBands": {"method": "quick"},
    "Sweep": {"seeds": 1},
    "Workbench": {"test_genes": 100},
}


def ends(control):
    """The lowest and highest positions of a control. Free text has none."""
    if isinstance(control, widgets.SelectMultiple):
        return [("index", ()), ("index", tuple(range(len(control.options))))]
    if control.has_trait("options"):
        return [("index", 0), ("index", len(control.options) - 1)] if control.options else []
    if control.has_trait("min"):
        return [("value", control.min), ("value", control.max)]
    return [("value", not control.value)] if isinstance(control.value, bool) else []


def canvases(app):
    return [canvas for row in app.canvases for canvas in row]


def assert_plot_or_sentence(app):
    try:
        app.wait()
    except rl.InputError as error:
        assert app.status.text == str(error) != ""
        return
    assert app.current or not app.automatic
    for canvas in canvases(app):
        assert canvas.alt_text
        assert np.ptp(Image.open(io.BytesIO(canvas.widget.value))) > 0


def assert_axes_are_labelled(app):
    for canvas in canvases(app):
        shown = [ax for ax in canvas.figure.axes if ax.axison and ax.get_visible()]
        assert not shown or any(ax.get_xlabel() for ax in shown)
        assert not shown or any(ax.get_ylabel() for ax in shown)


def assert_drawing_again_changes_nothing(app):
    def state():
        return app.settings, app.status.text, [canvas.alt_text for canvas in canvases(app)]

    before = state()
    app.redraw()
    assert state() == before


@pytest.fixture(autouse=True)
def few_genes(monkeypatch):
    """For the apps that have no control for it. Lessons 6 and 8 run them at full size."""
    monkeypatch.setattr(stress_test, "CLEAN", stress_test.CLEAN.replace(test_genes=60))
    small = rl.load_scenario("paper").replace(test_genes=100)
    monkeypatch.setattr(two_models, "load_scenario", lambda name: small)


@pytest.mark.parametrize("name", APPS)
def test_each_control_at_both_ends_gives_a_plot_or_a_sentence(name):
    app = getattr(rl.apps, name)()
    app.set(**LIGHT.get(name, {}))
    if not app.automatic:
        app.refresh()
    app.wait()
    assert app.current
    assert_plot_or_sentence(app)
    assert_axes_are_labelled(app)
    assert_drawing_again_changes_nothing(app)
    assert {"image/png", "application/vnd.jupyter.widget-view+json"} <= set(app._repr_mimebundle_())

    for control in list(app.controls.values()):
        assert control.description
        assert control.tooltip
        start = control.value
        for trait, end in ends(control):
            if getattr(control, trait) != end:
                setattr(control, trait, end)
                assert_plot_or_sentence(app)
        control.value = start

    app.close()
    app._runner.wait()
    figure = weakref.ref(app.canvas.figure)
    del app, control
    gc.collect()
    assert figure() is None
