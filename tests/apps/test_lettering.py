import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure

from regulab.apps.shared.lettering import LetteringRenderer


def pixels(kind, text, **options):
    figure = Figure((3, 1), 100)
    figure.text(0.1, 0.4, text, **options)
    renderer = kind(300, 100, 100)
    figure.draw(renderer)
    return np.array(renderer.buffer_rgba(), int)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("jÅg 0.87  Wy", {"color": "#d55e00"}),
        ("jÅg 0.87  Wy", {"color": "#0072b2", "style": "italic", "size": 20}),
        ("faint", {"alpha": 0.3, "weight": "bold"}),
        ("up", {"rotation": 90}),
        ("$x^2$", {}),
        (" ", {}),
    ],
)
def test_stamped_text_looks_like_matplotlibs_own(text, options):
    expected = pixels(RendererAgg, text, **options)
    for _ in ("drawn", "remembered"):
        np.testing.assert_allclose(pixels(LetteringRenderer, text, **options), expected, atol=3)
