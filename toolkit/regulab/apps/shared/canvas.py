"""A matplotlib figure shown in an image widget, quick enough to follow a slider."""

import io
from collections.abc import Sequence
from typing import Any, Final

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image
from traitlets import Unicode

from regulab.apps.shared.lettering import LetteringCanvas
from regulab.plots import style

SHARPNESS = 1.5  # image pixels per screen pixel, for dense displays and zoomed projectors
_PIXELS_PER_INCH = 100  # which makes matplotlib's 10-point text 14 pixels high


class _Picture(widgets.Image):
    # The browser's half of ipywidgets fails on a tooltip unless there is also a description.
    description = Unicode("").tag(sync=True)


class Canvas:
    """Get axes from `panels`, plot on them, then call `show`.

    Laying out and drawing ticks and labels is most of a plot's cost. The canvas keeps that
    background for as long as limits and labels stay the same, so fix the limits where you can.
    A `fixed` canvas is not laid out: give `panels` its margins as `gridspec_kw`.
    """

    def __init__(self, width: int = 840, height: int = 400, *, fixed: bool = False) -> None:
        inches = (width / _PIXELS_PER_INCH, height / _PIXELS_PER_INCH)
        layout: Any = "none" if fixed else "constrained"
        self.figure = Figure(inches, _PIXELS_PER_INCH * SHARPNESS, layout=layout)
        self._agg = LetteringCanvas(self.figure)
        self._arrangement: object = None
        self._background_key: object = None
        self._background: Any = None
        self.alt_text = ""
        self.picture = Image.new("RGB", self._agg.get_width_height(), "white")
        self.widget = _Picture(
            value=_frame(self.picture),
            format="jpeg",
            layout={"width": f"{width}px", "flex": f"0 1 {width}px"},
        ).add_class("regulab-canvas")

    def panels(self, rows: int = 1, columns: int = 1, **subplots: Any) -> list[Axes]:
        """Empty axes, row by row. The same arguments give the same axes again.

        Their scales and hand-set ticks stay. For colour bars, twin axes or axes of strings,
        start from `blank` instead.
        """
        arrangement = (rows, columns, subplots)
        if arrangement != self._arrangement:
            for ax in self.blank().subplots(rows, columns, squeeze=False, **subplots).flat:
                style.dress(ax)
            self._arrangement = arrangement
        self.figure.legends.clear()
        for ax in self.figure.axes:
            _wipe(ax)
        return list(self.figure.axes)

    def blank(self) -> Figure:
        """The figure with nothing on it."""
        self.figure.clear()
        self._arrangement = self._background_key = None
        return self.figure

    def say(self, sentence: str) -> None:
        """Show a sentence where the plot would be."""
        self.blank().text(
            0.5, 0.5, style.plain(sentence), ha="center", va="center", wrap=True, color=style.MUTED
        )
        self.show(sentence)

    def show(self, alt_text: str) -> None:
        """Send the figure to the screen, with a sentence for those who cannot see it."""
        foreground = [artist for ax in self.figure.axes for artist in _foreground(ax)]
        foreground += self.figure.legends
        laid_out = self.figure.get_layout_engine() is not None
        key = [_background_key(ax, laid_out) for ax in self.figure.axes]
        key += [text.get_text() for text in self.figure.texts] + [len(self.figure.legends)]
        if key == self._background_key:
            self._agg.restore_region(self._background)
        else:
            for artist in foreground:
                artist.set_animated(True)  # counted in the layout, but not drawn
            self._agg.draw()
            self._background = self._agg.copy_from_bbox(self.figure.bbox)
            self._background_key = key
        for artist in foreground:
            self.figure.draw_artist(artist)
        pixels = self._agg.buffer_rgba()
        self.picture = Image.frombytes("RGB", self.picture.size, pixels, "raw", "RGBX")
        with self.widget.hold_sync():
            self.widget.value = _frame(self.picture)
            # The widget has no `alt`; screen readers take an image's title in its place.
            self.widget.tooltip = self.alt_text = alt_text

    def dim(self, out_of_date: bool) -> None:
        """Fade the picture while it shows earlier settings."""
        (self.widget.add_class if out_of_date else self.widget.remove_class)("regulab-stale")


def snapshot(rows: Sequence[Sequence[Canvas]]) -> bytes:
    """One PNG of several canvases, arranged as on the screen."""
    pictures = [[canvas.picture for canvas in row] for row in rows]
    heights = [max(picture.height for picture in row) for row in pictures]
    width = max(sum(picture.width for picture in row) for row in pictures)
    whole = Image.new("RGB", (width, sum(heights)), "white")
    for index, row in enumerate(pictures):
        left = 0
        for picture in row:
            whole.paste(picture, (left, sum(heights[:index])))
            left += picture.width
    return _encoded(whole, "png", compress_level=1)


def _frame(picture: Image.Image) -> bytes:
    """At this quality a JPEG looks like the PNG, and takes a fifth of the time to make."""
    return _encoded(picture, "jpeg", quality=92, subsampling=0)


def _encoded(picture: Image.Image, kind: str, **options: Any) -> bytes:
    encoded = io.BytesIO()
    picture.save(encoded, kind, **options)
    return encoded.getvalue()


_TITLES: Final = ("left", "center", "right")


def _wipe(ax: Axes) -> None:
    """Remove what was plotted. `Axes.clear` would also rebuild the ticks, which is slow."""
    plotted = (ax.lines, ax.collections, ax.patches, ax.texts, ax.images, ax.tables, ax.artists)
    for artist in [artist for group in plotted for artist in group]:
        artist.remove()
    if (legend := ax.get_legend()) is not None:
        legend.remove()
    for text in _foreground(ax):
        if hasattr(text, "set_text"):
            text.set_text("")
    ax.containers.clear()
    ax.set_prop_cycle(None)
    ax.relim()
    ax.set_autoscale_on(True)


def _foreground(ax: Axes) -> list[Artist]:
    """What was plotted, the legend and the titles, in drawing order."""
    frame = {ax.patch, ax.xaxis, ax.yaxis, *ax.spines.values()}
    plotted = [artist for artist in ax.get_children() if artist not in frame]
    return sorted(plotted, key=lambda artist: artist.get_zorder())


def _background_key(ax: Axes, laid_out: bool) -> object:
    """Everything that decides how the frame of these axes looks and where it sits."""
    if ax.images or ax.child_axes:
        return object()  # matplotlib draws images with the background, so it cannot be kept
    ticks = []
    for axis in (ax.xaxis, ax.yaxis):
        places = list(axis.get_majorticklocs())
        ticks.append((places, axis.get_major_formatter().format_ticks(places)))
    title_lines = [len(ax.get_title(place).splitlines()) for place in _TITLES]
    legend = ax.get_legend() if laid_out else None
    entries = legend and [len(text.get_text()) for text in legend.get_texts()]
    labels = (ax.get_xlabel(), ax.get_ylabel(), title_lines, entries)
    return ax.get_xlim(), ax.get_ylim(), ticks, labels, ax.axison, ax.get_visible()
