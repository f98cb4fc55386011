"""Marks through any order of events, against a model that only remembers what people did."""

import random

import pytest

from regulab import InputError
from regulab.classroom.assignments.notebooks import addressed_to
from regulab.classroom.course import grade_course, remove_students, sheets

pytestmark = pytest.mark.usefixtures("unrun")

WRONG, RIGHT = "def double(x): return 0", "def double(x): return x + x"
TEXTS = ["Because.", 'Naïve; 2 µM, "so".', "=1+1"]


class Term:
    """A course and, beside it, the marks that were given to each text that a student wrote."""

    def __init__(self, room, seed):
        self.room, self.random = room, random.Random(seed)
        self.enrolled = {"ada", "bo", "007"}
        self.handed_in, self.graded, self.given = {}, {}, {}
        self.open_sheets, self.downloads, self.typed = [], [], set()
        self.emptied = []  # a row can be emptied once: saving that again is no new edit

    def anyone(self, students):
        return self.random.choice(sorted(self.enrolled.intersection(students)) or [None])

    def submit(self):
        student = self.anyone(self.enrolled)
        code, text = self.random.choice([WRONG, RIGHT]), self.random.choice(TEXTS)
        notebook = addressed_to(student, self.room.solved("ada", double_answer=code, why=text))
        name = f"{student}_{sum(student.encode())}_{len(self.downloads)}_tiny.ipynb"
        self.downloads.append(self.room.download({name: notebook}, f"{len(self.downloads)}.zip"))
        self.handed_in[student] = {"double": code, "why": text}

    def mark_in_formgrader(self):
        student, question = self.anyone(self.graded), self.random.choice(["double", "why"])
        if student and (student, question) not in self.typed:
            mark = self.random.choice([None, 0.5, 1, 1.5])
            self.room.in_formgrader(student, question, mark)
            self.given[student, question, self.graded[student][question]] = mark
            self.typed.add((student, question))

    def save_a_sheet(self):
        """Any sheet that was ever opened and not yet saved, with one cell changed."""
        if not self.open_sheets or "sheet" in self.typed:
            return
        table, answers = self.open_sheets.pop(self.random.randrange(len(self.open_sheets)))
        outdated = [s for s in table["id"] if answers[s]["why"] != self.graded[s]["why"]]
        student = self.anyone(outdated) or self.anyone(table["id"])
        if student and (student, "why") not in self.typed:
            row = table[table["id"] == student].iloc[0]
            mark = None if row["mark"] else round(self.random.uniform(2, 5), 3)
            if mark is None and any(row["ref"] in other["ref"].values for other in self.emptied):
                return
            self.room.edit("written.csv", student, table, mark=mark)
            self.given[student, "why", answers[student]["why"]] = mark
            self.typed |= {"sheet", (student, "why")}
            if mark is None:
                self.emptied.append(table[table["id"] == student])

    def enrol(self):
        if self.random.random() < 0.5 and len(self.enrolled) > 2 and not self.typed:
            self.grade()
            self.enrolled.remove(gone := self.anyone(self.enrolled))
            remove_students(self.room.root, [gone])
        else:
            self.room.enrol("ADA", "bo", "7", "cy")
            self.enrolled = {"ada", "bo", "007", "cy"}

    def grade(self):
        grades = self.room.grade(*self.downloads)
        self.graded, self.typed = dict(self.handed_in), set()
        self.open_sheets += [(self.room.saved("written.csv"), self.graded) for _ in range(2)]
        assert set(grades.index) == self.enrolled
        uploaded = self.room.saved("upload/tiny-moodle.csv").set_index("ID number")["tiny"]
        log = self.room.saved("changes.csv").groupby(["id", "question"]).last()
        for student in self.enrolled:
            row, answers = grades.loc[student], self.graded.get(student)
            if answers is None:
                assert (row.status, row.score) == ("missing", 0)
                continue
            code, why = (self.given.get((student, name, answers[name])) for name in answers)
            code = 2 * (answers["double"] == RIGHT) if code is None else code
            assert row.score == pytest.approx(code + 3 + (why or 0), abs=0.006)
            assert row.status == ("pending" if why is None else "graded")
            assert (uploaded.rename(str.lower)[student] == "") == (why is None)
            assert float(log.after[student, "double"]) == code
            with self.room.course.gradebook() as gradebook:
                assert gradebook.find_grade("why", "tiny", "tiny", student).manual_score == why
            for name, answer in answers.items():
                marks = {
                    key[2]: mark for key, mark in self.given.items() if key[:2] == (student, name)
                }
                if answer not in marks and marks and None not in marks.values():
                    assert f"{name} changed after it was marked" in row.notes
                elif marks.get(answer) is not None or not marks:
                    assert name not in row.notes


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_any_order_of_events_gives_each_answer_the_mark_that_it_was_given(tiny, seed):
    term = Term(tiny, seed)
    steps = [term.submit, term.mark_in_formgrader, term.save_a_sheet, term.enrol]
    term.submit()
    for _ in range(10):
        term.grade()
        for step in term.random.choices(steps, [4, 3, 5, 1], k=5):
            step()
    term.grade()
    assert len(term.given) > 4


def test_a_corrected_answer_is_not_held_to_the_mark_of_the_wrong_one(tiny):
    tiny.submit("ada", tiny.solved("ada", double_answer=WRONG))
    tiny.grade()
    tiny.in_formgrader("ada", "double", 1)
    tiny.submit("ada", tiny.solved("ada"))
    for _ in range(2):
        row = tiny.grade().loc["ada"]
        assert row.score == 5
        assert "your 1 no longer counts" in row.notes
    log = tiny.saved("changes.csv").query("question == 'double'")
    assert log[["before", "after", "reason"]].to_numpy().tolist() == [
        ["", "0", "Graded."],
        ["0", "1", "Entered in Formgrader."],
        ["1", "2", "The answer changed."],
    ]
    tiny.in_formgrader("ada", "double", 2)
    assert tiny.grade().notes["ada"] == ""


def test_a_sheet_that_stays_open_gives_only_its_own_edits_and_each_once(tiny):
    tiny.submit("ada", tiny.solved("ada"))
    tiny.submit("bo", tiny.handout("bo"))
    tiny.grade()
    untouched, still_open = tiny.saved("written.csv"), tiny.saved("written.csv")
    tiny.edit("written.csv", "ada", still_open, mark=2, comment="Say more.")
    tiny.grade()
    tiny.in_formgrader("ada", "why", 4)
    tiny.submit("bo", tiny.solved("bo"))
    tiny.grade()
    for table in (still_open, untouched):
        tiny.edit("written.csv", "ada", table)
        report = grade_course(tiny.root)
        assert report.grades.score.tolist() == [0, 9, 5]
        assert report.grades.status.tolist() == ["missing", "graded", "pending"]
        assert bool(report.remarks) == (table is untouched)
    assert "Say more." in tiny.feedback("ada")


def test_a_total_by_hand_is_for_one_submission(tiny):
    tiny.grade()
    stale = tiny.saved("grades.csv")
    tiny.edit("grades.csv", "bo", score=6, excuse="ill")
    tiny.submit("ada", tiny.solved("ada"))
    assert tiny.grade().loc["bo", ["status", "excuse"]].tolist() == ["set by hand", "ill"]
    tiny.edit("grades.csv", "bo", stale)
    assert tiny.grade().score.tolist() == [0, 5, 6]
    tiny.submit("bo", tiny.handout("bo"))
    assert tiny.grade().loc["bo", ["status", "score"]].tolist() == ["recheck", 0]
    assert tiny.saved("upload/tiny-moodle.csv").tiny.tolist() == ["0", "", ""]
    tiny.edit("grades.csv", "bo", score=None)
    assert tiny.grade().loc["bo", ["status", "notes"]].tolist() == ["graded", ""]


def test_a_faulty_sheet_is_refused_and_left_as_it_is(tiny):
    for student in ("ada", "bo"):
        tiny.submit(student, tiny.solved(student))
    tiny.grade()
    good = tiny.saved("written.csv")
    faulty = {
        "ada/tiny/why: '50' is not a mark from 0 to 5": good.assign(mark=["50", "1"]),
        "'n/a' is not a mark": good.assign(mark=["n/a", "1"]),
        "lost its column ref": good.drop(columns="ref"),
        "sorted apart": good.assign(id=["bo", "ada"]),
    }
    for message, table in faulty.items():
        table.to_csv(path := tiny.root / "written.csv", index=False)
        before = path.read_bytes()
        with pytest.raises(InputError, match=message):
            tiny.grade()
        assert path.read_bytes() == before


def test_a_grading_that_is_cut_short_loses_and_invents_nothing(tiny, monkeypatch):
    tiny.submit("ada", tiny.solved("ada"))
    tiny.grade()
    tiny.edit("written.csv", "ada", mark=2)
    with monkeypatch.context() as patch:
        patch.setattr(sheets, "table", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            tiny.grade()
    tiny.in_formgrader("ada", "why", 3)
    assert tiny.grade().score["ada"] == 8
    with tiny.course.locked(), pytest.raises(InputError, match="Another regulab command"):
        tiny.grade()


def test_semicolons_and_line_breaks_in_prose_do_not_upset_a_sheet(tiny):
    tiny.submit("ada", tiny.solved("ada", why="One; two; three"))
    tiny.grade()
    tiny.edit("written.csv", "ada", mark=1, comment=(comment := "a;b\nc;d\n\n# e;f\n" * 9 + "g"))
    assert tiny.grade().score["ada"] == 6
    tiny.grade()
    assert comment in tiny.feedback("ada")


def test_a_sheet_is_read_as_a_continental_spreadsheet_saves_it(tiny):
    tiny.submit("007", tiny.solved("007", why="=1+1, naïvely"))
    tiny.grade()
    content = (tiny.root / "written.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbfid,") and b"'=1+1" in content
    table = tiny.saved("written.csv").assign(id="7", mark="2,5", comment="Très bien")
    table.to_csv(tiny.root / "written.csv", sep=";", index=False, encoding="windows-1252")
    assert tiny.grade().score["007"] == 7.5
    assert "Très bien" in tiny.feedback("007")
    tiny.edit("written.csv", "007", comment="λ is right")
    tiny.grade()
    tiny.edit("written.csv", "007", comment="? is right")
    tiny.grade()
    assert "λ is right" in tiny.feedback("007")
