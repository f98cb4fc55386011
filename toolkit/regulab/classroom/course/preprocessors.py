"""The two steps that regulab puts into nbgrader's autograding."""

import tempfile
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader import preprocessors as stock
from traitlets import Float
from traitlets.config import Config

from regulab.classroom.assignments import notebooks
from regulab.classroom.assignments.marking import explain, id_key, part_report
from regulab.classroom.assignments.mystery_answers import handed_in
from regulab.classroom.assignments.notebooks import role
from regulab.classroom.course.folder import Course
from regulab.classroom.course.rebuilding import likeness, rebuild
from regulab.classroom.course.releasing import input_files
from regulab.classroom.course.running import run_cells
from regulab.classroom.course.yardsticks import WAS_RUN, MysteryMarker
from regulab.output import replace_file

Resources = dict[str, Any]

# The first edition was set when the equations alone were the default. Today's mends its faults.
FIRST_EDITION_DEFAULTS = """
import functools, regulab
regulab.Model.__init__ = functools.partialmethod(
    regulab.Model.__init__, background=False, learn_from_known=False
)
"""


def configure(config: Config) -> None:
    """Set up nbgrader for a regulab course. The course's nbgrader_config.py calls this."""
    config.Autograde.create_student = False
    config.Autograde.sanitize_preprocessors = [Rebuild, stock.OverwriteCells]
    config.Autograde.autograde_preprocessors = [
        RunAndMark,
        stock.SaveAutoGrades,
        stock.AssignLatePenalties,
    ]
    config.GenerateFeedback.preprocessors = [HideTests, stock.GetGrades]


def _whose(resources: Resources) -> tuple[Course, str, str]:
    """The course, assignment and student. nbgrader works from the course's root."""
    names = resources["nbgrader"]
    return Course.open(Path.cwd()), names["assignment"], names["student"]


class Rebuild(stock.NbGraderPreprocessor):
    """Keep only the student's answers, and settle whose data their code will get."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        course, assignment, student = _whose(resources)
        rebuilt, notes = rebuild(nb, course.released(assignment))
        named, runs_as = notebooks.named_student(nb), student
        if named and id_key(named) != id_key(student):
            if id_key(named) in map(id_key, course.students):
                runs_as = named  # so a copied notebook yields its author's numbers, which fail
                notes.append(f"The notebook carries the id of another student, {named}.")
            else:
                notes.append(f"The notebook's id is {named}; it was run with {student}'s data.")
        digest = nb.metadata.get("regulab", {}).get("digest")
        rebuilt.metadata["regulab"] = {"digest": digest, "notes": notes}
        return notebooks.addressed_to(runs_as, rebuilt), resources


class RunAndMark(stock.NbGraderPreprocessor):
    """Run the notebook away from the course folder, and mark the mystery outside its kernel."""

    seconds = Float(10, help="How long one cell may run.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        course, assignment, student = _whose(resources)
        code = [cell for cell in nb.cells if cell.cell_type == "code"]
        if assignment == notebooks.MYSTERY:
            self._mark_mystery(nb, code, course, student)
        else:
            graded = [cell for cell in code if "not-marked" not in cell.metadata.get("tags", [])]
            while graded and not role(graded[-1]).get("grade"):
                graded.pop()  # no mark depends on what follows the last test
            self._run(nb, graded, course, assignment, student, self.seconds)
        return nb, resources

    def _run(
        self,
        nb: NotebookNode,
        cells: list[NotebookNode],
        course: Course,
        assignment: str,
        student: str,
        seconds: float,
    ) -> None:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for path, content in input_files(course, assignment, student).items():
                replace_file(folder / path, content)
            if not run_cells(cells, Path(folder), student, seconds):
                nb.metadata["regulab"]["stopped_at"] = self.seconds
                nb.metadata["regulab"]["notes"].append("Code that did not end was stopped.")
        for cell in cells:
            errors = [output for output in cell.outputs if output.output_type == "error"]
            if errors and role(cell).get("grade_id") == "set-up":
                problem = explain(errors[0].ename, errors[0].evalue)
                raise RuntimeError(f"The assignment's set-up cell failed. {problem}")

    def _mark_mystery(
        self, nb: NotebookNode, code: list[NotebookNode], course: Course, student: str
    ) -> None:
        test = next(cell for cell in code if role(cell).get("grade_id") == "probabilities")
        marker = MysteryMarker(course, student)
        marker.recover()
        run = handed_in(code) is None and likeness(nb, course.released(notebooks.MYSTERY))[1] > 0
        if run:
            nb.metadata["regulab"]["notes"].append(WAS_RUN)
            _ = marker.yardstick  # first, so that compiling does not count against the student
            first = [v4.new_code_cell(FIRST_EDITION_DEFAULTS)] * (course.mystery_edition == 1)
            self._run(nb, [*first, *code], course, notebooks.MYSTERY, student, 6 * self.seconds)
        share, verdict = marker.mark(code, run)
        points = role(test)["points"]
        earned = round(share * points, 1)
        report = part_report("Brier score of your probabilities", earned, points, verdict)
        test.outputs = [
            v4.new_output("display_data", data=report),
            v4.new_output("execute_result", data={"text/plain": str(earned)}),
        ]


class HideTests(stock.NbGraderPreprocessor):
    """Keep hidden tests, and tracebacks that quote them, out of nbgrader's own feedback."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        course, assignment, _ = _whose(resources)
        released = {role(cell).get("grade_id"): cell for cell in course.released(assignment).cells}
        for cell in nb.cells:
            if role(cell).get("grade_id") and not role(cell).get("solution"):
                cell.source = released[role(cell)["grade_id"]].source
            for output in cell.get("outputs", []):
                if output.output_type == "error":
                    output.traceback = [explain(output.ename, output.evalue)]
        return nb, resources
