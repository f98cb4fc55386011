"""Runs a lesson's cells, and keeps the outputs that mean something without a kernel."""

import shutil
import tempfile

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from traitlets.config import Config

from website import ROOT

_SETUP = f"""
__import__("sys").path.append({str(ROOT)!r})
%load_ext website.kernel
"""
_ENCRYPTED = Config({"KernelManager": {"transport_encryption": "auto"}})
_WIDGET = "application/vnd.jupyter.widget-view+json"


def outputs_of(code: list[str]) -> list[list[NotebookNode]]:
    """Each cell's outputs, from a fresh kernel in a copy of the lessons' folder."""
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, [_SETUP, *code])])
    client = NotebookClient(notebook, store_widget_state=False, config=_ENCRYPTED)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "lessons/figures", f"{folder}/figures")
        # `client.execute` would take Ctrl+C for itself, and turn it into a traceback.
        with client.setup_kernel(cwd=folder):
            for index, cell in enumerate(notebook.cells):
                client.execute_cell(cell, index)
    return [[*filter(_lasts, cell.outputs)] for cell in notebook.cells[1:]]


def _lasts(output: NotebookNode) -> bool:
    """Progress and warnings are about the machine that ran it, and a widget has its still."""
    return output.get("name") != "stderr" and _WIDGET not in output.get("data", {})
