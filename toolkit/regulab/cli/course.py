"""Set up a course of assignments, and grade it.

Needs nbgrader: pip install nbgrader. Either command can be run again at any time, and
keeps submissions, handouts and marks entered by hand.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from regulab.cli.terminal import progress_bar, say


def add_arguments(parser: ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", required=True, metavar="{new,grade}")
    about = "make the course, with a handout for each student in DIR/handouts"
    new = steps.add_parser("new", help=about, description=about)
    new.add_argument("folder", type=Path, metavar="DIR", help="the course folder")
    new.add_argument(
        "--roster", type=Path, required=True, metavar="CSV", help="the students, in a column id"
    )
    about = "grade what is in DIR/submitted and in any zips; write DIR/grades.csv and feedback"
    grade = steps.add_parser("grade", help=about, description=about)
    grade.add_argument("folder", type=Path, metavar="DIR", help="the course folder")
    grade.add_argument(
        "downloads", type=Path, nargs="*", metavar="ZIP", help="a Moodle or Canvas bulk download"
    )
    grade.add_argument(
        "--time-limit",
        type=float,
        metavar="SECONDS",
        help="how long one cell may run, from now on (at first 10)",
    )


def run(arguments: Namespace) -> None:
    say(_new(arguments) if arguments.step == "new" else _grade(arguments))


def _new(arguments: Namespace) -> list[str]:
    from regulab.classroom.course import new_course
    from regulab.data.phrases import counted

    folder = arguments.folder
    with progress_bar() as progress:
        enrolled = new_course(folder, arguments.roster, progress)
    return [
        f"Enrolled {counted(len(enrolled), 'new student')}.",
        f"Give each student their own {folder / 'handouts' / '<id>.zip'}.",
        f"Keep the rest of {folder} private, and back it up: it holds solutions and the secret.",
        f"When work comes in: regulab course grade {folder} DOWNLOAD.zip",
    ]


def _grade(arguments: Namespace) -> list[str]:
    from regulab.classroom.course import grade_course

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
        lines.append(f"Not matched. Put any that count in {folder / 'submitted' / '<id>'}:")
        lines += [f"  {row.file}: {row.problem}" for row in report.unmatched.itertuples()]
    if any(folder.glob("unmatched/*")):
        lines.append(f"{folder / 'unmatched'} holds files that may be a missing student's.")
    lines.append(f"Wrote {folder / 'grades.csv'}, and feedback in {folder / 'feedback'}.")
    if (grades["status"] == "pending").any():
        lines.append(f"Enter marks for written answers in {folder / 'written.csv'}; grade again.")
    return lines
