"""A course folder: its paths, its secret, its gradebook and its nbgrader settings."""

import json
import logging
import os
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import BaseConverter, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, PyFileConfigLoader

from regulab.classroom.assignments.notebooks import read_notebook
from regulab.output import replace_file
from regulab.runtime import InputError

FORMAT = 3
"""Of a new course. `upgrading.py` brings earlier ones up to it."""


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (ValueError, FileNotFoundError) as error:
        raise InputError(f"{path} is missing or damaged ({error}). Restore it.") from None


@dataclass(frozen=True)
class Course:
    """The course in the folder `root`."""

    root: Path

    def __post_init__(self) -> None:
        if set("[*?") & set(str(self.root)):
            raise InputError(f"nbgrader cannot work in {self.root}: its path has [, * or ? in it.")

    @classmethod
    def open(cls, folder: str | Path) -> "Course":
        course = cls(Path(folder).expanduser().resolve())
        if not course.state_file.is_file():
            raise InputError(
                f"{folder} is not a course. Make one with: regulab course new DIR --roster CSV"
            )
        if (found := course.recall("format")) not in range(1, FORMAT + 1):
            raise InputError(
                f"{folder} has course format {found}; this regulab reads 1 to {FORMAT}."
            )
        return course

    @property
    def state_file(self) -> Path:
        return self.root / "course.json"

    @property
    def record_file(self) -> Path:
        return self.root / "marks.json"

    @property
    def register_file(self) -> Path:
        return self.root / "receipts.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Two commands at once would each save a record without the other's entries."""
        try:
            lock = FileLock(self.root / ".course.lock").acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"Another regulab command is at work in {self.root}. Wait for it."
            ) from None
        with lock:
            yield

    def recall(self, key: str) -> Any:
        """What `remember` stored under this key on an earlier run; empty at first."""
        return read_json(self.state_file).get(key, {})

    def remember(self, key: str, value: Any) -> None:
        state = read_json(self.state_file) if self.state_file.exists() else {"format": FORMAT}
        replace_file(self.state_file, json.dumps(state | {key: value}, indent=1).encode())

    @property
    def secret_file(self) -> Path:
        return self.root / "secret.txt"

    @property
    def secret(self) -> str:
        if self.secret_file.is_file() and (secret := self.secret_file.read_text().strip()):
            return secret
        raise InputError(
            f"{self.secret_file} is missing or empty, and the mysteries already handed out "
            "derive from it. Restore it from a backup."
        )

    @property
    def mystery_edition(self) -> int:
        return self.recall("mystery_edition") or self.recall("format")  # they were one, at first

    @property
    def assignments(self) -> list[str]:
        """Every NAME with a notebook source/NAME/NAME.ipynb."""
        found = (self.root / "source").glob("*/*.ipynb")
        return sorted(path.stem for path in found if path.stem == path.parent.name)

    def notebook_path(self, step: str, assignment: str, student: str = ".") -> Path:
        """Where a notebook is at one of nbgrader's steps: "source", "release", "autograded"..."""
        return self.root / step / student / assignment / f"{assignment}.ipynb"

    def released(self, assignment: str) -> NotebookNode:
        return read_notebook(self.notebook_path("release", assignment))

    def gradebook(self) -> Gradebook:
        # nbgrader runs `alembic` by name, and our environment may not have been activated.
        scripts, path = sysconfig.get_path("scripts"), os.get_exec_path()
        if scripts not in path:
            os.environ["PATH"] = os.pathsep.join([scripts, *path])
        directory = CourseDirectory(config=self._config())
        return Gradebook(directory.db_url, directory.course_id or "default_course")

    @property
    def students(self) -> list[str]:
        with self.gradebook() as gradebook:
            everyone = {student.id for student in gradebook.students}
        return sorted(everyone.difference(self.recall("removed")))

    def _config(self) -> Config:
        config = PyFileConfigLoader("nbgrader_config.py", str(self.root)).load_config()
        config.CourseDirectory.root = str(self.root)
        return config

    def convert(self, converter: type[BaseConverter], settings: Config) -> str:
        """Run one of nbgrader's steps. Return what went wrong, if anything."""
        config = self._config()
        config.merge(settings)
        handler = _LogFile(self.root / "nbgrader.log", encoding="utf-8", delay=True)
        log = logging.Logger("nbgrader", logging.ERROR)
        log.addHandler(handler)
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", module="nbgrader")  # on its use of SQLAlchemy
                step = converter(CourseDirectory(config=config), config=config, log=log, force=True)
                step.start()
        except NbGraderException as error:
            cause = str(handler.caught or error).partition("\n")[0].rstrip(".")
            return f"{cause}. See nbgrader.log in the course folder."
        finally:
            handler.close()
        return ""


class _LogFile(logging.FileHandler):
    """nbgrader logs the error that it caught, then raises another that does not say what it was."""

    caught: BaseException | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self.caught = self.caught or sys.exception()
        super().emit(record)
