"""Real kernels and a real JupyterLab for the cases that need them."""

import atexit
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil
from harness import use_cores
from jupyter_client.manager import start_new_kernel

UNTIL_EXIT = ExitStack()
atexit.register(UNTIL_EXIT.close)


def scratch_folder():
    folder = tempfile.mkdtemp()
    UNTIL_EXIT.callback(shutil.rmtree, folder)
    return Path(folder)


class Kernel:
    """A new Jupyter kernel. `run` returns what the code printed."""

    def __init__(self, **options):
        self._manager, self._client = start_new_kernel(startup_timeout=240, **options)
        self.process = psutil.Process(self._manager.provisioner.pid)

    def run(self, code):
        printed = []

        def collect(message):
            printed.append(message["content"].get("text", ""))

        reply = self._client.execute_interactive(code, output_hook=collect)["content"]
        if reply["status"] != "ok":
            raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")
        return "".join(printed)

    def megabytes(self):
        return self.process.memory_info().rss / 2**20

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.stop_channels()
        self._manager.shutdown_kernel(now=True)


def lab():
    """A function that opens a notebook in Chromium, and the JupyterLab behind it."""
    import lab_driver

    if lab_driver.find_chromium() is None:
        raise RuntimeError("there is no chromium on PATH")
    server = UNTIL_EXIT.enter_context(lab_driver.Server(scratch_folder()))
    use_cores(slice(-1))  # a student's browser does not share the server's core
    browser = UNTIL_EXIT.enter_context(lab_driver.chromium())
    return lambda name: lab_driver.Notebook(browser, server, name), server
