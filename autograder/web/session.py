"""What a request knows: the class, the marker, and whether names are hidden."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, unquote

from flask import abort, g, request, url_for

from autograder.gradebook.grade import TOTAL, Grade
from autograder.gradebook.student_code import StudentCode, read_code
from autograder.reports.class_table import StaticLinks
from autograder.reports.groups import Group
from autograder.web.access import Access
from autograder.web.editor import ItemEditor, RefusedEdit
from autograder.web.workspace import ScoredClass, Workspace

MARKER_COOKIE, ANONYMITY_COOKIE = "marker", "anonymous"
MAX_MARKER_LENGTH = 40


@dataclass
class Session(StaticLinks):
    access: Access
    workspace: Workspace
    scored: ScoredClass

    @cached_property
    def marker(self) -> str:
        return unquote(request.cookies.get(MARKER_COOKIE, ""))[:MAX_MARKER_LENGTH]

    @cached_property
    def hides_names(self) -> bool:
        return request.cookies.get(ANONYMITY_COOKIE) == "1"

    @cached_property
    def page_url(self) -> str:
        """The path and query of this request."""
        return f"{quote(request.path)}?{request.query_string.decode(errors='replace')}".removesuffix("?")

    def require_marker(self) -> str:
        if not self.marker:
            raise RefusedEdit("Give your name first, under Settings.")
        return self.marker

    def create_editor(self, item: str) -> ItemEditor:
        is_manual = self.require_item(item) in self.scored.rubric.manual
        return ItemEditor(self.scored.logged, self.require_marker(), item, is_manual)

    def require_item(self, item: str) -> str:
        return item if item in self.scored.logged.possible else abort(404, "The rubric has no such question.")

    def get_grade(self, student_id: str) -> Grade:
        return self.scored.grades_by_id.get(student_id) or abort(404, "The class has no such student.")

    def get_id(self, grade: Grade) -> str:
        return self.scored.ids[grade.submission.student]

    def get_name(self, grade: Grade) -> str:
        return f"Student {self.scored.numbers[grade.submission.student]}" if self.hides_names else grade.name

    def get_title(self, item: str) -> str:
        """Return the function or the description of `item`."""
        rubric = self.scored.rubric
        if item == TOTAL:
            return "The whole assignment"
        return rubric.manual[item].description if item in rubric.manual else rubric.exercises[item].function

    def list_queue(self, group: Group | None = None) -> list[Grade]:
        """Return the class, or the members of `group`, in the order of marking."""
        grades = self.scored.grades_by_id.values() if self.hides_names else self.scored.scores.grades.values()
        return [g for g in grades if g.is_submitted and (not group or g.submission.student in group.students)]

    def read_code(self, grade: Grade) -> StudentCode:
        return read_code(self.scored.directory, self.scored.class_list, grade.submission)

    def redact_text(self, grade: Grade, text: str) -> str:
        """Return `text` without the full names and ids of `grade`, if names are hidden.

        A single word stays, since it may be a name in the code.
        """
        if not self.hides_names:
            return text
        rows = self.scored.gradebook.enrolment.get_rows(grade)
        people = [*grade.submission.people, *(row.person for row in rows)]
        names = {grade.submission.student, *(t for p in people for t in (p.name, p.student_id, p.email))}
        names |= {" ".join(reversed(name.split(", "))) for name in names}
        patterns = [re.escape(name) for name in names if len(name) > 4 and not name.isidentifier()]
        pattern = "|".join(sorted(patterns, key=len, reverse=True))
        return re.sub(rf"(?i)(?<!\w)(?:{pattern})(?!\w)", "[name]", text) if patterns else text

    def redact_code(self, grade: Grade, code: StudentCode) -> StudentCode:
        return StudentCode({name: self.redact_text(grade, source) for name, source in code.files.items()})

    def get_file_title(self, code: StudentCode, file: str) -> str:
        """Return `file`, or its number in `code` if names are hidden and the student named it."""
        if self.hides_names and file.removesuffix(".py") not in self.scored.rubric.modules:
            return f"File {list(code.files).index(file) + 1}" if file in code.files else "A file"
        return file

    def get_local_url(self, url: str) -> str:
        """Return `url` if it is a page of this app, and otherwise an empty string."""
        return url if url.startswith(f"{self.access.prefix}/") and url.isprintable() else ""

    def get_mark_url(self, grade: Grade, item: str) -> str:
        return self.get_item_prefix(grade) + quote(item)

    def get_report_url(self, grade: Grade) -> str:
        return f"{self.access.prefix}/reports/{self.get_id(grade)}"

    def get_item_prefix(self, grade: Grade) -> str:
        return f"{self.access.prefix}/marks/{self.get_id(grade)}/"

    def get_writeup_url(self, grade: Grade, index: int) -> str:
        item = next(iter(self.scored.rubric.manual), TOTAL)
        return f"{self.get_mark_url(grade, item)}?view=writeup-{index}"

    def get_group_url(self, group: Group) -> str:
        return url_for("groups.show_group", key=group.key, item=group.exercise)

    def get_copies_url(self, grade: Grade) -> str:
        return f"{self.access.prefix}/copies?student={self.get_id(grade)}"


def get_session() -> Session:
    session: Session = g.marking_session
    return session
