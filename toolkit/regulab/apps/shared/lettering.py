"""A renderer that keeps the text it has drawn. Shaping letters anew is a third of a frame."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from numpy.typing import NDArray

_MARGIN = 4  # pixels, for letters that reach past their box


class LetteringRenderer(RendererAgg):
    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        red, green, blue, opacity = gc.get_rgb()
        if angle or ismath or opacity < 1:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        stamp, below = _stamp(s, prop.copy(), (red, green, blue), self.dpi)
        self.draw_image(gc, round(x) - _MARGIN, round(self.height - y) - below, stamp)


class LetteringCanvas(FigureCanvasAgg):
    """For a figure whose size never changes."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self.renderer = LetteringRenderer(*self.get_width_height(), figure.dpi)

    def get_renderer(self) -> RendererAgg:
        return self.renderer


@lru_cache(maxsize=128)
def _stamp(
    text: str, font: FontProperties, color: tuple[float, float, float], dpi: float
) -> tuple[NDArray[np.uint8], int]:
    """The text's pixels, bottom row first, and how many rows lie below its baseline."""
    size = font.get_size_in_points() * dpi / 72
    below = math.ceil(size / 2) + _MARGIN
    sheet = RendererAgg(math.ceil(2 * size * (len(text) + 1)), below + math.ceil(1.5 * size), dpi)
    pen = sheet.new_gc()
    pen.set_foreground(color)
    sheet.draw_text(pen, _MARGIN, sheet.height - below, text, font, 0)
    pixels = np.asarray(sheet.buffer_rgba())
    width = np.flatnonzero(pixels[..., 3].any(axis=0)).max(initial=0) + 1
    return pixels[::-1, :width].copy(), below
