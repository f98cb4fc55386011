"""Turn a figure into pixels, drawing again only what can have changed (blitting)."""

from collections.abc import Collection
from typing import Any, Final

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from regulab.apps.shared.lettering import LetteringCanvas

_TITLES: Final = ("left", "center", "right")


class Painter:
    """Paints in three layers: the axes' frames, the artists that are kept, and the rest."""

    def __init__(self, figure: Figure) -> None:
        self._figure, self._agg = figure, LetteringCanvas(figure)
        self.forget()

    def forget(self) -> None:
        """Paint everything afresh next time."""
        self._frame_key: object = None
        self._kept_key: object = None
        self._frame_pixels: Any = None
        self._kept_pixels: Any = None

    def paint(self, kept: Collection[Artist]) -> Image.Image:
        """The figure as it is now, given that no artist in `kept` has been altered."""
        figure, artists = self._figure, foreground(self._figure)
        if (key := _frame_key(figure)) != self._frame_key:
            for artist in artists:
                artist.set_animated(True)  # counted in the layout, but not drawn
            self._agg.draw()
            self._frame_pixels = self._agg.copy_from_bbox(figure.bbox)
            self._frame_key, self._kept_key = key, None
        lasting = [artist for artist in artists if artist in kept]
        texts = [artist.get_text() for artist in lasting if isinstance(artist, Text)]
        if (lasting, texts) == self._kept_key:
            self._agg.restore_region(self._kept_pixels)
        else:
            self._agg.restore_region(self._frame_pixels)
            for artist in lasting:
                figure.draw_artist(artist)
            pixels = self._agg.copy_from_bbox(figure.bbox) if lasting else self._frame_pixels
            self._kept_key, self._kept_pixels = (lasting, texts), pixels
        for artist in artists:
            if artist not in kept:
                figure.draw_artist(artist)
        rgba = self._agg.buffer_rgba()
        return Image.frombytes("RGB", (rgba.shape[1], rgba.shape[0]), rgba, "raw", "RGBX")


def foreground(figure: Figure) -> list[Artist]:
    """What was plotted, the legends and the titles, in drawing order."""
    return [*(artist for ax in figure.axes for artist in _plotted(ax)), *figure.legends]


def wipe(ax: Axes) -> None:
    """Remove what was plotted. `Axes.clear` would also rebuild the ticks, which is slow."""
    groups = (ax.lines, ax.collections, ax.patches, ax.texts, ax.images, ax.tables, ax.artists)
    for artist in [artist for group in groups for artist in group]:
        artist.remove()
    if (legend := ax.get_legend()) is not None:
        legend.remove()
    for title in _plotted(ax):
        if isinstance(title, Text):
            title.set_text("")
    ax.containers.clear()
    ax.set_prop_cycle(None)
    ax.relim()
    ax.set_autoscale_on(True)


def _plotted(ax: Axes) -> list[Artist]:
    frame = {ax.patch, ax.xaxis, ax.yaxis, *ax.spines.values(), *ax.child_axes}
    plotted = [artist for artist in ax.get_children() if artist not in frame]
    return sorted(plotted, key=lambda artist: artist.get_zorder()) if ax.get_visible() else []


def _frame_key(figure: Figure) -> object:
    """Everything that decides how the axes' frames look and where they sit."""
    laid_out = figure.get_layout_engine() is not None
    texts = [text.get_text() for text in figure.texts]
    legends = [len(legend.get_texts()) for legend in figure.legends]
    return [_axes_key(ax, laid_out) for ax in figure.axes], texts, legends


def _axes_key(ax: Axes, laid_out: bool) -> object:
    if ax.child_axes:
        return object()  # an inset is drawn with the frame, which therefore cannot be kept
    ticks = []
    for axis in (ax.xaxis, ax.yaxis):
        places = list(axis.get_majorticklocs())
        ticks.append((places, axis.get_major_formatter().format_ticks(places)))
    title_lines = [len(ax.get_title(place).splitlines()) for place in _TITLES]
    legend = ax.get_legend() if laid_out else None
    entries = legend and [len(text.get_text()) for text in legend.get_texts()]
    labels = (ax.get_xlabel(), ax.get_ylabel(), title_lines, entries)
    return ax.get_xlim(), ax.get_ylim(), ticks, labels, ax.axison, ax.get_visible()
