"""An Agg canvas that remembers how texts look.

matplotlib shapes and rasterises every glyph at every drawing, which is most of a frame's cost, and
most texts are those of the frame before.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import NDArray


class LetteringCanvas(FigureCanvasAgg):
    _room: tuple[int, int, float] | None = None

    def get_renderer(self) -> RendererAgg:
        room = (*self.get_width_height(physical=True), self.figure.dpi)
        if room != self._room:
            self.renderer, self._room = _Renderer(*room), room
        return self.renderer


class _Renderer(RendererAgg):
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
        """At the nearest whole pixel. `y` counts from the top, and an image's from the bottom."""
        pixels, left, bottom = _lettered(s, prop.copy(), angle, ismath, gc.get_rgb(), self.dpi)
        gc.set_alpha(1)  # the pixels have it already
        self.draw_image(gc, round(x) + left, round(self.height - y) + bottom, pixels)


@lru_cache(maxsize=256)
def _lettered(
    text: str, font: FontProperties, angle: float, ismath: Any, color: Any, dpi: float
) -> tuple[NDArray[np.uint8], int, int]:
    """The text on a clear ground, and where its lower left corner lies from the text's origin."""
    width, height, descent = RendererAgg(1, 1, dpi).get_text_width_height_descent(
        text, font, ismath
    )
    corners = Bbox.from_bounds(0, -descent, width, height).corners()
    turned = Affine2D().rotate_deg(angle).transform(corners)
    overhang = math.ceil(font.get_size_in_points() * dpi / 72 / 2)
    left, bottom = np.floor(turned.min(axis=0)).astype(int) - overhang
    right, top = np.ceil(turned.max(axis=0)).astype(int) + overhang
    sheet = RendererAgg(right - left, top - bottom, dpi)
    ink = sheet.new_gc()
    ink.set_foreground(color, isRGBA=True)
    sheet.draw_text(ink, -left, top, text, font, angle, ismath)
    return np.asarray(sheet.buffer_rgba())[::-1].copy(), int(left), int(bottom)
