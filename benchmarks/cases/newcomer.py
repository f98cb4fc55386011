"""What happens only once: installing, which needs the network, and compiling."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
from cases._kernels import UNTIL_EXIT, scratch_folder
from harness import case

CHECKOUT = Path(__file__).parents[2]


@case("python3 start.py in a new clone with empty caches, until JupyterLab serves", repeats=1)
def install():
    clone = scratch_folder()
    subprocess.run(["git", "clone", "--quiet", CHECKOUT, clone], check=True)

    def start():
        began = time.perf_counter()
        process = psutil.Popen(
            [sys.executable, "start.py", "--no-browser"],
            cwd=clone,
            env=os.environ | {"PIP_NO_CACHE_DIR": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        if not any("is running at" in line for line in process.stderr):
            raise RuntimeError("start.py stopped")
        for server in process.children():
            UNTIL_EXIT.callback(psutil.wait_procs, [process], timeout=20)
            UNTIL_EXIT.callback(server.terminate)
        return time.perf_counter() - began

    return start


@case("regulab targets, 1,000 genes, with nothing compiled", repeats=1)
def cold_command():
    folder = scratch_folder()

    def regulab(words):
        cold = os.environ | {"NUMBA_CACHE_DIR": str(scratch_folder())}
        command = [sys.executable, "-m", "regulab", *words.split()]
        subprocess.run(command, cwd=folder, env=cold, check=True, capture_output=True)

    regulab("simulate --seed 7 --out .")
    return lambda: regulab("targets expression.csv --known known.csv --out results")
