"""The blocks that a report is built from, and the self-contained page that holds them."""

import base64
import io
import warnings
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import jinja2
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from regulab.runtime import reword

Block = str | dict[str, Any]
"""A paragraph, or what one of the functions here returns. The page escapes all text."""

PAGE_INCHES = 9.6
_PIXELS_PER_INCH = 100


def heading(text: str) -> Block:
    return {"kind": "heading", "text": text}


def bullets(lines: Iterable[str]) -> Block:
    return {"kind": "bullets", "lines": [reword(line, str) for line in lines]}


def _shown(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return "" if cell != cell else f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:#.3g}"
    return str(cell)


def table(frame: pd.DataFrame, most: int = 20) -> Block:
    """The first rows of a table, to three digits."""
    return {
        "kind": "table",
        "headings": list(frame.columns),
        "numeric": [dtype.kind in "fiu" for dtype in frame.dtypes],
        "rows": [list(map(_shown, row)) for row in frame.head(most).itertuples(index=False)],
        "more": max(len(frame) - most, 0),
    }


def new_figure(height: float, width: float = PAGE_INCHES) -> Figure:
    """A figure that pyplot does not know of, sized in inches."""
    return Figure((width, height), layout="constrained")


def png_bytes(figure: Figure, dpi: float = _PIXELS_PER_INCH) -> bytes:
    """Drawn once. `savefig` would draw it a second time, to lay it out."""
    png = io.BytesIO()
    figure.set_dpi(dpi)
    with warnings.catch_warnings():
        # A letter that the font lacks is drawn as a box. The tables spell the name in full.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        FigureCanvasAgg(figure).print_png(png, pil_kwargs={"compress_level": 3})
    return png.getvalue()


def picture(figure: Figure, alt: str) -> Block:
    """A figure, with a sentence for those who cannot see it."""
    png = base64.b64encode(png_bytes(figure, 1.5 * _PIXELS_PER_INCH)).decode()
    width = round(figure.get_figwidth() * _PIXELS_PER_INCH)
    return {"kind": "picture", "alt": alt, "width": width, "png": png}


def render(
    title: str,
    cautions: Sequence[str],
    summary: Sequence[str],
    sections: Mapping[str, Iterable[Block]],
    credit: str,
) -> str:
    """One HTML file with no script and nothing to fetch."""
    source = files(__package__).joinpath("report.html.jinja").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return template.render(
        title=title,
        cautions=cautions,
        summary=summary,
        sections=sections,
        credit=credit,
        version=version("regulab"),
    )
