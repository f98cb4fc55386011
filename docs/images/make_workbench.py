"""Photograph the real Workbench in JupyterLab, for workbench.gif.

Run from a checkout with the test extra installed and chromium on PATH.
"""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

HERE = Path(__file__).parent
sys.path.append(str(HERE.parents[1] / "tests" / "browser"))

import lab_driver  # noqa: E402

ANIMATION_WIDTH = 940


def record(notebook):
    """Yield (picture, milliseconds) while overlap ruins the curves and a condition mends them."""

    def frame(milliseconds):
        notebook.run("app.wait()", cell=1)
        notebook.app.scroll_into_view_if_needed()
        notebook.page.mouse.move(0, 0)
        notebook.page.wait_for_timeout(600)  # for the last picture to arrive and fade in
        return Image.open(io.BytesIO(notebook.app.screenshot())).convert("RGB"), milliseconds

    notebook.run("import regulab as rl\napp = rl.apps.Workbench()\napp")
    yield frame(1600)
    for fraction in (0.15, 0.3, 0.5, 0.75, 1.0):
        notebook.drag(notebook.control("overlap 1"), fraction, steps=1)
        notebook.page.wait_for_timeout(600)
        yield frame(1600 if fraction == 1 else 600)
    notebook.press("Pin")
    notebook.drag(notebook.control("conditions"), 1 / 3, steps=1)
    notebook.page.wait_for_timeout(600)
    yield frame(3000)


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        lab_driver.Server(folder) as server,
        lab_driver.chromium() as browser,
    ):
        notebook = lab_driver.Notebook(browser, server, "picture.ipynb", device_scale_factor=1.5)
        pictures, durations = zip(*record(notebook), strict=True)
    size = (ANIMATION_WIDTH, ANIMATION_WIDTH * pictures[0].height // pictures[0].width)
    palette = pictures[-1].resize(size).quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (
        picture.resize(size, Image.Resampling.LANCZOS).quantize(
            palette=palette, dither=Image.Dither.NONE
        )
        for picture in pictures
    )
    first.save(
        HERE / "workbench.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


if __name__ == "__main__":
    main()
