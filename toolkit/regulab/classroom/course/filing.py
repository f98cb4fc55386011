"""File the notebooks of a download under submitted/, and lose none.

The download is kept whole in downloads/. Each new file in it goes to unmatched/, and from there
to its student once that is beyond doubt. Where the instructor moves a file, that is whose it is.
"""

import hashlib
import re
import time
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from regulab.classroom.assignments.notebooks import named_student
from regulab.classroom.course.files import Examiner, File, is_litter, open_files, parse
from regulab.classroom.course.folder import Course
from regulab.classroom.course.receipts import Receipt, Register
from regulab.classroom.course.senders import ANONYMOUS, Sender, sender_of
from regulab.data.manifest import fingerprint
from regulab.output import replace_file
from regulab.runtime import InputError


@dataclass(frozen=True)
class Doubt:
    """Why a file stays in unmatched/, and whose it may be.

    `contested` is true when there is as much doubt about any notebook that those students have.
    """

    why: str
    students: frozenset[str] = frozenset()
    contested: bool = False


class Clerk:
    def __init__(self, course: Course, examiner: Examiner) -> None:
        self.course, self.examiner, self.students = course, examiner, examiner.students
        self.register = Register.read(course.register_file)
        self.unmatched = course.root / "unmatched"
        self.homes: dict[str, set[str]] = defaultdict(set)  # by digest, who has that file

    def file(self, downloads: list[Path]) -> dict[Receipt, Doubt]:
        """Take in these downloads and any in submitted/. Return the files that are left over."""
        for path in downloads:
            if not zipfile.is_zipfile(path):
                raise InputError(f"{path} is missing, or is not a whole zip file.")
        dropped = sorted(path for path in self.course.root.glob("submitted/*") if path.is_file())
        self._follow_moves()
        for path in [*downloads, *dropped]:
            if not is_litter(path.name):
                self._receive(path)
        self.register.write(self.course.register_file)
        waiting = [receipt for receipt in self.register.receipts if self._is_waiting(receipt)]
        for receipt in waiting:
            if isinstance(owner := self._owner(receipt, waiting), str):
                self._move_to(owner, receipt)
        self.register.write(self.course.register_file)
        left = {r: self._owner(r, waiting) for r in waiting if not r.student}
        return {receipt: doubt for receipt, doubt in left.items() if isinstance(doubt, Doubt)}

    def _is_waiting(self, receipt: Receipt) -> bool:
        return not receipt.student and (self.unmatched / receipt.kept_as).is_file()

    def _follow_moves(self) -> None:
        """Find each file again by its name or else its content."""
        by_name, root = {}, self.course.root
        for folder in (*root.glob("submitted/*/"), *root.glob("replaced/*/")):
            student = self.students.find(folder.name)
            for path in folder.rglob("*"):
                if student and path.is_file():
                    self.homes[fingerprint(path)].add(student)
                    by_name[path.name] = student
        alike = defaultdict(list)
        for receipt in self.register.receipts:
            receipt.student = by_name.get(receipt.kept_as, receipt.student)
            alike[receipt.digest].append(receipt)
        for receipt in sorted(self.register.receipts, key=self._is_waiting):
            if receipt.student not in (homes := self.homes[receipt.digest]):
                waiting = self._is_waiting(receipt)
                twins = (r for r in alike[receipt.digest] if waiting or not r.same_sender(receipt))
                if len(free := homes - {twin.student for twin in twins}) == 1:
                    receipt.student = free.pop()

    def _receive(self, path: Path) -> None:
        digest = fingerprint(path)[:12]
        if any(seen.startswith(digest) for seen in self.register.downloads):
            return
        download = f"{digest}-{_flat(path.name)}"
        replace_file(self.course.root / "downloads" / download, path.read_bytes())
        files = list(open_files(path.name, path))
        assignments = [self.examiner.assignment(file) for file in files]
        commonest = Counter(filter(None, assignments)).most_common(1)
        receipts = [
            Receipt(
                file.digest,
                sender,
                assignment,
                author=named_student(file.notebook) or "",
                download=download,
                name=file.name,
                date=file.date or time.strftime("%Y%m%d%H%M%S"),
                set_for=commonest[0][0] if commonest else "",
                kept_as=f"{file.digest[:6]}-{_flat(file.name)}{'' if file.content else '.txt'}",
                problem=file.problem,
            )
            for file, assignment, sender in zip(files, assignments, _senders(files), strict=True)
        ]
        known = [self._known_as(receipt) for receipt in receipts]
        for file, receipt, earlier in zip(files, receipts, known, strict=True):
            self._enter(file, receipt, earlier)
        self.register.downloads.append(download)

    def _known_as(self, new: Receipt) -> Receipt | None:
        """The receipt for this very file, if it is still what its sender last handed in."""
        receipts = [r for r in self.register.receipts if r.assignment == new.assignment]
        theirs = [r for r in receipts if r.download and r.same_sender(new)]
        last = max((r.download for r in theirs), key=self.register.downloads.index, default=None)
        current = [r for r in theirs if r.download == last or not new.assignment]
        before_register = [r for r in receipts if not r.download]
        return next((r for r in (*current, *before_register) if r.digest == new.digest), None)

    def _enter(self, file: File, new: Receipt, earlier: Receipt | None) -> None:
        if earlier and earlier.download and earlier.download != new.download:
            earlier.download, earlier.name, earlier.sender = new.download, new.name, new.sender
            return
        receipts = self.register.receipts
        unexplained = not any(r.digest == new.digest and r.download for r in receipts)
        if earlier and unexplained:
            new.date = earlier.date
            receipts[receipts.index(earlier)] = new
        else:
            receipts.append(new)
        if unexplained and len(self.homes[new.digest]) == 1:  # it was put in place before
            (new.student,) = self.homes[new.digest]
        else:
            stand_in = f"{file.problem} See {file.name} in downloads/{new.download}.\n".encode()
            replace_file(self.unmatched / new.kept_as, file.content or stand_in)

    def _sent_by(self, receipt: Receipt, but_for: str | None = None) -> set[str]:
        """Who its sender is, by the roster or else by what they have handed in."""
        if not receipt.sender:
            return set()
        others = (r for r in self.register.receipts if r.student and r.assignment != but_for)
        return self.students.called(receipt.sender) or {
            r.student for r in others if r.sender and r.same_sender(receipt)
        }

    def _owner(self, receipt: Receipt, waiting: list[Receipt]) -> str | Doubt:
        senders, author = frozenset(self._sent_by(receipt)), self.students.find(receipt.author)
        if not receipt.assignment:
            return Doubt(receipt.problem or "It is none of this course's assignments.", senders)
        if len(senders) == 1 and (not author or self.students.called(receipt.sender)):
            return min(senders)
        if not author:
            why = f"Its id, {receipt.author}, is not on the roster."
            return Doubt(why if receipt.author else "It gives no id.", senders)
        if senders and author not in senders:
            why = f"It has the id {author}, but seems to be from {' or '.join(sorted(senders))}."
            by_this_alone = not self._sent_by(receipt, receipt.assignment)  # either may be the copy
            return Doubt(why, senders | {author}, contested=by_this_alone)
        claims = [r for r in waiting if not r.student and self._may_be(r, author)]
        rivals = [
            rival
            for rival in (*claims, *self.register.filed(author, receipt.assignment))
            if rival.assignment == receipt.assignment and not rival.same_sender(receipt)
            if (rival.sender and receipt.sender) or rival.download == receipt.download
        ]
        if any(author in self._sent_by(rival, receipt.assignment) for rival in rivals):
            return Doubt(f"It has the id {author}, who sent another.", frozenset([author]))
        if rivals and author not in self._sent_by(receipt, receipt.assignment):
            why = f"Someone else's notebook also has the id {author}."
            return Doubt(why, frozenset([author]), contested=True)
        return author

    def _may_be(self, receipt: Receipt, student: str) -> bool:
        if self.students.find(receipt.author) != student:
            return False
        return student in (self._sent_by(receipt) or {student})

    def _move_to(self, student: str, receipt: Receipt) -> None:
        """The later notebook counts, unless it has less merit, as a fresh blank copy has."""
        receipt.student, assignment = student, receipt.assignment
        source = self.unmatched / receipt.kept_as
        if not source.exists():  # it came twice under one name
            return
        file = parse(source.name, source.read_bytes())
        path = self.course.notebook_path("submitted", assignment, student)
        if path.exists() and (other := parse(path.name, path.read_bytes())).digest != file.digest:
            filed = self.register.filed(student, assignment)
            order = {each.digest: (each.date, at) for at, each in enumerate(filed)}

            def rank(version: File) -> tuple:
                arrival = order.get(version.digest, ("0", 0))  # put there by hand
                return self.examiner.merit(version, student, assignment), arrival

            other, file = sorted((other, file), key=rank)
            replace_file(
                replaced_path(self.course, student, assignment, other.digest), other.content
            )
        replace_file(path, file.content)
        source.unlink()


def replaced_path(course: Course, student: str, assignment: str, digest: str) -> Path:
    return course.root / "replaced" / student / f"{assignment}-{digest[:8]}.ipynb"


def _senders(files: list[File]) -> list[Sender]:
    """A name that several senders share tells nothing, in whatever language it is "Participant"."""
    senders = [sender_of(file.name.partition("/")[2] or file.name) for file in files]
    bearers = Counter(name for name, _ in {(sender.name, sender.number) for sender in senders})
    return [
        replace(sender, name="") if bearers[sender.name] > 1 or sender.name == ANONYMOUS else sender
        for sender in senders
    ]


def _flat(name: str) -> str:
    """A path as a short file name that still differs from every other."""
    flat = re.sub(r"[^\w.-]+", "_", name)
    if len(flat.encode()) <= 150:
        return flat
    return f"{hashlib.sha256(name.encode()).hexdigest()[:6]}-{flat[-50:]}"
