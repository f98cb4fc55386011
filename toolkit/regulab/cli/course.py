"""Set up a course of assignments, and grade it.

Needs nbgrader: pip install nbgrader. Each command can be run again at any time, and
keeps submissions, handouts and marks entered by hand.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from regulab.cli.terminal import progress_bar, say


def add_arguments(parser: ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", required=True, metavar="{new,grade,remove}")

    def step(name: str, about: str) -> ArgumentParser:
        command = steps.add_parser(name, help=about, description=about)
        command.add_argument("folder", type=Path, metavar="DIR", help="the course folder")
        return command

    new = step("new", "make the course, with a handout for each student in DIR/handouts")
    new.add_argument(
        "--roster",
        type=Path,
        required=True,
        metavar="CSV",
        help="the class list, as Moodle, Canvas or a registry exports it",
    )
    about = "grade what is in DIR/submitted and in any zips; write marks, feedback and uploads"
    grade = step("grade", about)
    grade.add_argument(
        "downloads", type=Path, nargs="*", metavar="ZIP", help="a Moodle or Canvas bulk download"
    )
    grade.add_argument(
        "--time-limit",
        type=float,
        metavar="SECONDS",
        help="how long one cell may run, from now on (at first 10)",
    )
    remove = step("remove", "leave students out from now on; their files and marks are kept")
    remove.add_argument("students", nargs="+", metavar="ID", help="a student's id")


def run(arguments: Namespace) -> None:
    say({"new": _new, "grade": _grade, "remove": _remove}[arguments.step](arguments))


def _new(arguments: Namespace) -> list[str]:
    from regulab.classroom.course import new_course, unlisted_students
    from regulab.data.phrases import counted, some

    folder = arguments.folder
    with progress_bar() as progress:
        enrolled = new_course(folder, arguments.roster, progress)
    lines = [
        f"Enrolled {counted(len(enrolled), 'new student')}{': ' * bool(enrolled)}{some(enrolled)}."
    ]
    if unlisted := unlisted_students(folder, arguments.roster):
        lines += [
            f"Still enrolled, but not on this list: {some(unlisted, 20)}.",
            f"If any has left: regulab course remove {folder} ID",
        ]
    return [
        *lines,
        f"Give each student their own {folder / 'handouts' / '<id>.zip'}.",
        f"Keep the rest of {folder} private, and back it up: it holds solutions and the secret.",
        f"When work comes in: regulab course grade {folder} DOWNLOAD.zip",
    ]


def _remove(arguments: Namespace) -> list[str]:
    from regulab.classroom.course import remove_students

    removed = remove_students(arguments.folder, arguments.students)
    return [
        f"Removed {', '.join(removed)}. Enrolling them again restores their marks.",
        f"To renew the sheets and uploads: regulab course grade {arguments.folder}",
    ]


def _grade(arguments: Namespace) -> list[str]:
    from regulab.classroom.course import grade_course
    from regulab.data.phrases import counted

    folder = arguments.folder
    with progress_bar() as progress:
        report = grade_course(
            folder, arguments.downloads, time_limit=arguments.time_limit, progress=progress
        )
    grades = report.grades
    lines = [
        f"{assignment}: {', '.join(f'{n} {status}' for status, n in rows.value_counts().items())}"
        for assignment, rows in grades.groupby("assignment")["status"]
    ]
    noted = grades[grades["notes"] != ""]
    lines += [f"  {row.id}, {row.assignment}: {row.notes}" for row in noted.itertuples()]
    if len(report.unmatched):
        lines.append(
            f"Not matched. Move any that count from {folder / 'unmatched'} to submitted/<id>:"
        )
        lines += [f"  {row.file}: {row.problem}" for row in report.unmatched.itertuples()]
    lines += report.remarks
    if report.changed:
        lines.append(f"{counted(report.changed, 'mark')} changed: see {folder / 'changes.csv'}.")
    lines += [
        f"See the class in {folder / 'class.html'}, and every total in {folder / 'grades.csv'}.",
        f"Marks and feedback for Moodle or Canvas are in {folder / 'upload'}.",
    ]
    if (grades["status"] == "pending").any():
        lines.append(f"Enter marks for written answers in {folder / 'written.csv'}; grade again.")
    return lines
