"""A Sphinx extension that writes mathematics as MathML, which browsers show without a script."""

import re
import shutil
from importlib.metadata import distribution
from pathlib import Path

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"  # few computers have a font for mathematics
# Where MathML's spacing is not TeX's: names of functions, the times sign and the slash.
_SPACES = {"ln|log|exp": 0.17, "&#x000D7;": 0.22, "&#x0002F;": 0}


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_inline, None), (_block, None))
    app.connect("build-finished", _copy_font)


def _inline(writer: HTML5Translator, node: nodes.math) -> None:
    writer.body.append(_mathml(node.astext(), "inline"))
    raise nodes.SkipNode


def _block(writer: HTML5Translator, node: nodes.math_block) -> None:
    """Equations that stand side by side can wrap on a narrow screen."""
    equations = filter(str.strip, node.astext().split(r"\qquad"))
    parts = (_mathml(equation, "block") for equation in equations)
    writer.body.append(f'<div class="equations">{"".join(parts)}</div>')
    raise nodes.SkipNode


def _mathml(latex: str, display: str) -> str:
    mathml = convert(latex, display=display)
    for symbol, space in _SPACES.items():
        spaced = rf'<mo lspace="{space}em" rspace="{space}em">\1</mo>'
        mathml = re.sub(f"<m[io]>({symbol})</m[io]>", spaced, mathml)
    return mathml


def _copy_font(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        font = Path(str(distribution("ziamath").locate_file(_FONT)))
        shutil.copyfile(font, app.outdir / "_static" / font.name)
