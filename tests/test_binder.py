"""What can be tested of binder/ without building an environment; docs/binder.md has the rest."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import psutil
import pytest
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from packaging.requirements import Requirement
from traitlets.config.loader import Config, PyFileConfigLoader

import regulab as rl

BINDER = Path(__file__).parents[1] / "binder"
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="Binder images are Linux.")


@needs_linux
def test_start_runs_its_command_with_the_environment_of_the_build(tmp_path):
    (tmp_path / "etc/regulab").mkdir(parents=True)
    shutil.copy(BINDER / "environment.sh", tmp_path / "etc/regulab")
    python = tmp_path / "python"
    python.write_text(f"#!/bin/sh\necho {tmp_path}\n")
    python.chmod(0o755)
    command = [BINDER / "start", "printenv", "NUMBA_CPU_NAME", "XDG_CACHE_HOME"]
    path = f"{tmp_path}:{os.environ['PATH']}"
    cpu, cache = subprocess.check_output(command, env={"PATH": path}, text=True).splitlines()
    assert cpu in ("x86-64-v3", "generic")
    assert cache == f"{tmp_path}/var/cache"


def test_the_ipykernel_that_repo2docker_brings_is_replaced():
    text = (BINDER / "requirements.txt").read_text()
    lines = (line.partition("#")[0] for line in text.splitlines())
    allowed = {each.name: each.specifier for each in map(Requirement, filter(str.strip, lines))}
    assert "7.0.1" not in allowed["ipykernel"]  # as of repo2docker 2026.4


def test_a_failed_download_does_not_fail_the_build(monkeypatch, capsys):
    def offline(name):
        raise rl.datasets.DataUnavailable("No network.")

    monkeypatch.setattr(rl.datasets, "fetch", offline)
    script = runpy.run_path(str(BINDER / "warm_up.py"))
    script["download"]()
    assert capsys.readouterr().out.count("No network.") == len(script["SOURCES"])


@pytest.fixture
def config(monkeypatch, tmp_path):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    return PyFileConfigLoader("jupyter_server_config.py", str(BINDER)).load_config()


def test_the_server_opens_on_a_copy_of_the_lessons(config, tmp_path):
    root = Path(config.ServerApp.root_dir)
    assert root.parent == tmp_path
    assert (root / config.LabApp.default_url.removeprefix("/lab/tree/")).is_file()


@pytest.mark.parametrize(("hosts", "seconds"), [({}, 1200), ({"cull_idle_timeout": 600}, 600)])
def test_idle_kernels_are_stopped_but_a_hosts_limit_wins(config, hosts, seconds):
    merged = Config(MappingKernelManager=hosts)
    merged.merge(config)  # a file under sys.prefix is read after those in /etc/jupyter
    assert AsyncMappingKernelManager(config=merged).cull_idle_timeout == seconds


@pytest.mark.slow
def test_a_path_in_the_repository_opens_its_copy(tmp_path):
    """Binder's "File to open" asks for doc/tree/PATH."""
    shutil.copy(BINDER / "jupyter_server_config.py", tmp_path)
    places = ["HOME", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"]
    options = "--no-browser --allow-root --ip=127.0.0.1 --ServerApp.base_url=/user/a/"
    command = [sys.executable, "-m", "jupyterlab", *options.split()]
    environment = os.environ | dict.fromkeys(places, str(tmp_path))
    with psutil.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            links = (
                re.search(r"(http://127\S+/user/a/)\S*(\?token=\w+)", x) for x in server.stderr
            )
            base, token = next(filter(None, links)).groups()
            while not any(each.status == psutil.CONN_LISTEN for each in server.net_connections()):
                assert server.poll() is None
                time.sleep(0.05)  # the link is printed first
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            for asked, opened in [
                ("doc/tree/lessons/03-training.ipynb", "doc/tree/03-training.ipynb"),
                ("lab/tree/lessons/a%20b%23.ipynb", "lab/tree/a%20b%23.ipynb"),
                ("lab/tree/lessons", "lab/tree"),
                ("lab/tree/lessons-2/a.ipynb", "lab/tree/lessons-2/a.ipynb"),
                ("lab/tree/the-whole-story.ipynb", "lab/tree/the-whole-story.ipynb"),
            ]:
                with fetch(base + asked + token) as page:
                    assert page.url == base + opened + token
        finally:
            server.kill()
