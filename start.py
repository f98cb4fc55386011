"""Set regulab up in .venv, then open the lessons, run the tests or build the website.

python3 start.py                  open the first lesson
python3 start.py test [OPTIONS]   run the tests, passing any options to pytest
python3 start.py test --quick     leave out the slow ones
python3 start.py site [--draft]   build the website in site/
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(requirement: str) -> None:
    """Install the checkout, unless that was already done for this list of dependencies."""
    wanted = f"{ROOT} {requirement}".encode() + (ROOT / "pyproject.toml").read_bytes()
    done = ENVIRONMENT / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if done.exists():
        return
    print("Installing regulab into .venv. This takes a minute or two, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    # The newest release of a package may have no wheel for this computer, and need a compiler.
    options = ["--quiet", "--only-binary=:all:", "--editable"]
    command = [PYTHON, "-m", "pip", "install", *options, requirement]
    if subprocess.call(command, cwd=ROOT):
        sys.exit(
            "The installation failed; pip's reason is above. Run this again to retry. If pip found "
            "no matching version, delete .venv and use a Python that docs/students.md lists."
        )
    done.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (this file runs before anything is checked)
        sys.exit("regulab needs Python 3.11 or later.")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if arguments[:1] == ["test"]:
        install(".[test]")
        # Each worker takes one stretch of the tests, so that few fixtures are made twice.
        workers = ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
        options = ["-m=not slow" if each == "--quick" else each for each in arguments[1:]]
        command = [PYTHON, "-m", "pytest", *workers, *options]
    elif arguments[:1] == ["site"]:
        install(".[site]")
        command = [PYTHON, "-m", "website", *arguments[1:]]
    else:
        install(".")
        command = [PYTHON, "-m", "regulab", "lab", *arguments]
    process = subprocess.Popen(command, cwd=ROOT)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            pass  # the child got it too, and JupyterLab asks before it stops


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
