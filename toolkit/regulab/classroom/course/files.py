"""The files that students hand in: out of their zips, and told apart by their content."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode, v4

from regulab.classroom.assignments.notebooks import named_student
from regulab.classroom.course.folder import Course
from regulab.classroom.course.rebuilding import likeness
from regulab.classroom.course.students import Students

LARGEST_FILE = 50 * 2**20
_TOO_LARGE = "It is larger than 50 MB."
_DAMAGED = "It is a damaged or encrypted zip."
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError)


@dataclass(frozen=True)
class File:
    """`name` is its path through any zips that it came in, and `date` is by the outermost."""

    name: str
    content: bytes
    date: str
    notebook: NotebookNode = field(default_factory=v4.new_notebook)
    problem: str = ""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


def is_litter(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return any(part.startswith((".", "__")) and part != ".." for part in parts)


def open_files(name: str, source: Path | bytes, date: str = "", depth: int = 0) -> Iterator[File]:
    """The file itself or, for a zip, the files in it and in the zips that students put there."""
    if is_litter(name):
        return
    if name.lower().endswith(".zip") and depth < 2:
        try:
            with zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source)) as box:
                for member in sorted(box.infolist(), key=lambda m: (m.date_time, m.filename)):
                    if not member.is_dir():
                        yield from _open_member(box, member, name, date, depth)
        except _ZIP_ERRORS:
            yield File(name, source if isinstance(source, bytes) else b"", date, problem=_DAMAGED)
    elif isinstance(source, Path) and source.stat().st_size > LARGEST_FILE:
        yield File(name, b"", date, problem=_TOO_LARGE)
    else:
        yield parse(name, source.read_bytes() if isinstance(source, Path) else source, date)


def _open_member(
    box: zipfile.ZipFile, member: zipfile.ZipInfo, name: str, date: str, depth: int
) -> Iterator[File]:
    name = f"{name}/{member.filename}"
    date = date or "".join(f"{part:02}" for part in member.date_time)
    if member.file_size > LARGEST_FILE:
        yield File(name, b"", date, problem=_TOO_LARGE)
        return
    try:
        content = box.read(member)
    except _ZIP_ERRORS:
        yield File(name, b"", date, problem=_DAMAGED)
    else:
        yield from open_files(name, content, date, depth + 1)


def parse(name: str, content: bytes, date: str = "") -> File:
    """Go by the content, since browsers save notebooks as .json or .txt too."""
    try:
        notebook = v4.to_notebook_json(json.loads(content))
        for cell in notebook.cells:
            if not isinstance(cell.source + cell.cell_type, str):
                raise TypeError
            str.strip(cell.metadata.get("nbgrader", {}).get("grade_id", ""))
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError):
        return File(name, content, date, problem="It is not a readable notebook.")
    return File(name, content, date, notebook)


def notebook_at(path: Path) -> NotebookNode:
    """An empty one if the file is missing or unreadable."""
    return parse(path.name, path.read_bytes() if path.exists() else b"").notebook


class Examiner:
    """Tells from the inside of a notebook which assignment it is, and whose id it carries."""

    def __init__(self, course: Course) -> None:
        self.releases = {name: course.released(name) for name in course.assignments}
        self.students = Students(course)

    def assignment(self, file: File) -> str:
        """Among the assignments whose cells it has, the one with most of the same text."""
        texts = {cell.source for cell in file.notebook.cells}
        shared = {
            name: sum(cell.source in texts for cell in release.cells)
            for name, release in self.releases.items()
            if likeness(file.notebook, release)[0] > 0.3
        }
        return max(shared, key=lambda name: shared[name], default="")

    def author(self, file: File) -> str | None:
        return self.students.find(named_student(file.notebook))

    def merit(self, file: File, student: str, assignment: str) -> tuple[bool, int]:
        """What decides between versions: not being a classmate's, then the number of answers."""
        answers = likeness(file.notebook, self.releases[assignment])[1]
        return self.author(file) in (student, None), answers
