"""The two ways in which a student gets an assignment. Neither overwrites their work."""

import html
import zipfile
from pathlib import Path
from urllib.parse import quote

import nbformat
from IPython.display import publish_display_data

from regulab.classroom.assignments import notebooks
from regulab.classroom.assignments.marking import id_key
from regulab.classroom.lab.lessons import WORK_FOLDER
from regulab.runtime import InputError

LARGEST_HANDOUT = 200 * 2**20


def start(assignment: str, student: str, folder: str | Path = WORK_FOLDER) -> Path:
    """Write the student's own copy of an assignment. An earlier copy is kept.

    Args:
        assignment: "kinetics", "evidence" or "yeast".
        student: their id, which decides their data.
        folder: where the assignment's own folder is made.

    Returns:
        Where the notebook is.

    Example:
        >>> rl.classroom.start("kinetics", "ab123", folder="work").as_posix()
        'work/kinetics/kinetics.ipynb'
    """
    sources = notebooks.assignment_sources()
    if assignment == notebooks.MYSTERY:
        raise InputError("The mystery's data come from your instructor, in a zip: use unpack().")
    if assignment not in sources:
        choices = ", ".join(name for name in sources if name != notebooks.MYSTERY)
        raise InputError(f"There is no assignment {assignment!r}. Choose from {choices}.")
    id_key(student)
    path = Path(folder, assignment, f"{assignment}.ipynb").expanduser()
    if path.exists():
        earlier = notebooks.named_student(notebooks.read_notebook(path))
        if earlier and id_key(earlier) != id_key(student):
            raise InputError(
                f"{path} is there already, with the id {earlier!r}. "
                "Correct its STUDENT_ID line, or delete it to start afresh."
            )
        return path
    blank = notebooks.without_solutions(notebooks.read_notebook(sources[assignment]))
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebooks.addressed_to(str(student).strip(), blank), path)
    return path


def unpack(handout: str | Path, folder: str | Path = WORK_FOLDER) -> list[Path]:
    """Unpack a handout. Existing files are kept.

    Args:
        handout: the zip file from the instructor.
        folder: where to unpack it.

    Returns:
        Where its notebooks are.

    Example:
        >>> import zipfile
        >>> with zipfile.ZipFile("handout.zip", "w") as handout:
        ...     handout.writestr("mystery/mystery.ipynb", "{}")
        >>> [path.as_posix() for path in rl.classroom.unpack("handout.zip", folder="work")]
        ['work/mystery/mystery.ipynb']
    """
    handout, folder = Path(handout).expanduser(), Path(folder).expanduser()
    if not handout.is_file():
        raise InputError(f"There is no file {handout}. Drag it into JupyterLab's file browser.")
    try:
        with zipfile.ZipFile(handout) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > LARGEST_HANDOUT:
                raise InputError(f"{handout} unpacks to over 200 MB, so it is not a handout.")
            if archive.testzip() is not None:
                raise zipfile.BadZipFile
            paths = [folder / member.filename for member in members]
            if not all(path.resolve().is_relative_to(folder.resolve()) for path in paths):
                raise InputError(f"{handout} names files outside {folder}, so it is not a handout.")
            for member, path in zip(members, paths, strict=True):
                if not path.exists():
                    archive.extract(member, folder)
    except zipfile.BadZipFile:
        raise InputError(f"{handout} is not a whole zip file. Upload it again.") from None
    return [path for path in paths if path.suffix == ".ipynb"]


def link_to(notebook: Path) -> None:
    """Show a link that opens a notebook.

    Args:
        notebook: its path from the one that is running.

    Example:
        >>> rl.classroom.link_to(rl.classroom.start("kinetics", "ab123"))
        Open my-work/kinetics/kinetics.ipynb
    """
    path = notebook.as_posix()
    link = f'Open <a href="{quote(path)}">{html.escape(path)}</a>'
    publish_display_data({"text/html": link, "text/plain": f"Open {path}"})
