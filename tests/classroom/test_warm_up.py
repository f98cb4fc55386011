"""Compiling in the background."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from regulab.classroom.lab.warm_up import compiling_in_background

KERNELS_NOT_REACHED = """
import importlib, pathlib, re, regulab
from regulab.classroom.lab.warm_up import compile_kernels

compile_kernels()
package = pathlib.Path(regulab.__file__).parent
for path in package.rglob("*.py"):
    for name in re.findall(r"^@kernel\\ndef (\\w+)", path.read_text(encoding="utf-8"), re.M):
        module = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        if not getattr(importlib.import_module(module), name).signatures:
            print(module, name)
"""
SERVER = """
from regulab.classroom.lab.warm_up import compiling_in_background

with compiling_in_background() as process:
    print(process.pid, flush=True)
    input()
"""


@pytest.mark.slow
def test_every_kernel_is_reached():
    assert subprocess.check_output([sys.executable, "-c", KERNELS_NOT_REACHED], text=True) == ""


def test_it_yields_to_other_work_and_ends_with_the_server(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with compiling_in_background() as process:
        lowest = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)
        assert psutil.Process(process.pid).nice() == lowest
    assert process.returncode not in (None, 0)


def test_it_ends_when_the_server_is_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SERVER], **pipes) as server:
        orphan = psutil.Process(int(server.stdout.readline()))
        server.kill()
    with suppress(psutil.NoSuchProcess):
        while orphan.status() != psutil.STATUS_ZOMBIE:  # a container may never reap it
            time.sleep(0.05)
    assert not list(tmp_path.rglob("*.nbc"))
