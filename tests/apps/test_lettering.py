"""Remembered texts look as matplotlib draws them."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from regulab.apps.shared.lettering import LetteringCanvas

LOOKS = [
    {},
    {"color": "red"},
    {"alpha": 0.4},
    {"size": 20},
    {"style": "italic", "weight": "bold"},
    {"rotation": 90},
    {"rotation": 270},
    {"rotation": 35},
    {"clip_on": True},
]


def drawn(canvas, text, look):
    figure = Figure((4, 4), dpi=100)
    ax = figure.add_axes((0, 0, 0.6, 1), frameon=False, xticks=[], yticks=[])
    ax.text(200, 200, text, transform=None, rotation_mode="anchor", **look)
    agg = canvas(figure)
    agg.draw()
    # Texts and images differ on whether the column at the axes' edge is inside.
    return np.delete(np.array(agg.buffer_rgba(), int), 240, axis=1)


@pytest.mark.parametrize("text", ["jÅf ANT\N{EN DASH}BEE 0.5", " g", "$10^{-3}$"])
def test_each_look_is_matplotlibs_the_first_time_and_again(text):
    for look in LOOKS * 2:
        plain = drawn(FigureCanvasAgg, text, look)
        assert plain.min() < 200
        assert np.abs(drawn(LetteringCanvas, text, look) - plain).max() <= 8, look
