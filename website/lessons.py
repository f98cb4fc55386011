"""The lessons as pages: executed, with links to run and to download each."""

import base64
import hashlib
import html
import io
import re
import shutil
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from PIL import Image

from regulab.apps.shared.still import SENTENCE
from website import ROOT, BuildError, pages
from website.caching import cached
from website.execution import outputs_of

FIRST = ROOT / "lessons/00-start-here.ipynb"
_NOT_RUN = "start-an-assignment"  # it waits for a student's id
# A reader cannot finish an exercise, so of its check only the hint and the solution are shown.
_UNFINISHED = re.compile(r'<div role="status"[^>]*><b>[^<]*Not finished yet.*?(<details>)')
_STILL_DENSITY, _PLOT_DENSITY = 1.5, 2  # image pixels to a screen pixel
_STILL = "<figcaption>A still picture of the app. It moves when you run the notebook.</figcaption>"


def write(sources: Path, built: Path, binder: str | None, executed: bool) -> None:
    """Write every lesson into `sources`, and its pictures straight into the site."""
    (sources / "notebooks").mkdir()
    for path in sorted(ROOT.glob("lessons/*.ipynb")):
        shutil.copyfile(path, sources / "notebooks" / path.name)
        notebook = nbformat.read(path, as_version=4)
        if executed and path.stem != _NOT_RUN:
            print("Running", path.name, flush=True)
            try:
                add_outputs(notebook, built)
            except CellExecutionError as error:
                raise BuildError(f"{path.name} stopped. {error.ename}: {error.evalue}") from None
            except DeadKernelError:
                raise BuildError(f"{path.name} lost its kernel. Is memory short?") from None
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = pages.with_site_links(cell.source, path, sources)
        title, _, rest = notebook.cells[0].source.partition("\n")
        links = launch_links(path.name, binder)
        links += "\n[Try the Workbench with nothing to install](/index.md)" * (path == FIRST)
        notebook.cells[0].source = "\n\n".join([title, links, rest])
        pages.write(sources / "lessons" / path.name, nbformat.writes(notebook))


def add_outputs(notebook: NotebookNode, built: Path) -> None:
    """Fill in the code cells. Only a change to the code makes them run again."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    computed = cached(outputs_of, [cell.source for cell in cells])
    for cell, outputs in zip(cells, computed, strict=True):
        cell.outputs = outputs
        for output in outputs:
            if "image/png" in output.get("data", {}):
                output.data = {"text/html": _figure(output, built)}
            elif "text/html" in output.get("data", {}):
                output.data["text/html"] = _UNFINISHED.sub(r"<div>\1", output.data["text/html"])


def _figure(output: NotebookNode, built: Path) -> str:
    """A plot or an app's still, as a file that loads when it is near and opens when tapped."""
    png = base64.b64decode(output.data["image/png"])
    picture, address = (
        Image.open(io.BytesIO(png)),
        f"plots/{hashlib.sha256(png).hexdigest()[:12]}.png",
    )
    (built / "plots").mkdir(parents=True, exist_ok=True)
    (built / address).write_bytes(png)
    still = SENTENCE in html.unescape(output.data.get("text/html", ""))
    width, height = (
        round(pixels / (_STILL_DENSITY if still else _PLOT_DENSITY)) for pixels in picture.size
    )
    alt = html.escape(output.data["text/plain"])
    return (
        f'<figure class="{"still" if still else "plot"}"><a href="../{address}">'
        f'<img src="../{address}" loading="lazy" width="{width}" '
        f'height="{height}" alt="{alt}"></a>{_STILL * still}</figure>'
    )


def launch_links(name: str, binder: str | None) -> str:
    """A row of the ways to run this notebook."""
    links = [f"[Run on Binder]({binder}?urlpath=lab/tree/{name})"] if binder else []
    links += [
        "[Run on your computer](/docs/students.md)",
        f"{{download}}`Download the notebook </notebooks/{name}>`",
    ]
    return "{.launch}\n" + "\n".join(links)
