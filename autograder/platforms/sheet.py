"""A roster or grade sheet. The defaults are those of a plain list of students."""

from dataclasses import dataclass
from decimal import Decimal

from autograder.files.tables import Table, normalize_text
from autograder.store.submission import Person

NAME = ("student", "full name", "name", "student name")
FIRST_NAME = ("first name", "firstname", "given name")
LAST_NAME = ("last name", "lastname", "surname", "family name")
STUDENT_ID = ("sis user id", "sid", "student id", "student number", "id number", "orgdefinedid")
EMAIL = ("email address", "email", "e mail", "e mail address")
LOGIN = ("sis login id", "username", "login", "identifier")
HEADINGS = {*NAME, *FIRST_NAME, *LAST_NAME, *STUDENT_ID, *EMAIL, *LOGIN}
HEADINGS |= {"id", "section", "group", "github username", "github id"}


@dataclass
class Row:
    """A student's row. Times are unparsed cell text."""

    line: int
    person: Person
    alias: str = ""
    groups: tuple[str, ...] = ()
    is_excused: bool = False
    submission_time: str = ""
    extended_deadlines: tuple[str, ...] = ()  # the deadlines that the platform has granted
    flag: str = ""
    rejection_reason: str = ""  # why the platform's import rejects a grade for this row


class Sheet:
    default_column: str | None = "Grade"  # if None, the sheet's only assignment column is used
    is_new_column_allowed = True  # False if the import would create an assignment from a mistyped title
    student_id_headings: tuple[str, ...] = (*STUDENT_ID, "id")

    def __init__(self, table: Table) -> None:
        self.table = table

    def is_recognized(self) -> bool:
        return True

    @property
    def warning(self) -> str:
        return ""

    def find_rejection(self, column: int, points: Decimal | None) -> str:
        """Return why the import rejects `points` in every row (any grade, if `points` is None), or ""."""
        return ""

    def find_grade_columns(self, requested_title: str | None) -> dict[int, list[str]]:
        """Return the indices of the candidate grade columns, each with the titles that --column accepts."""
        header = self.table.header
        return {index: [title] for index, title in enumerate(header) if normalize_text(title) not in HEADINGS}

    def get_maximum_grade(self, column: int) -> str:
        return ""

    def list_required_columns(self, column: int) -> list[int]:
        """Return the columns to upload with the grade `column`. Others could overwrite newer edits."""
        return [index for index, title in enumerate(self.table.header) if normalize_text(title) in HEADINGS]

    def get_platform_ids(self) -> dict[int, str]:
        """Return the student ids that the platform's downloads use, by line number."""
        return {}

    def parse_rows(self, column: int) -> list[Row]:
        cells, ids = self.table.get_cells, self.get_platform_ids()
        names, first_names, last_names = cells(*NAME), cells(*FIRST_NAME), cells(*LAST_NAME)
        logins, emails, groups = cells(*LOGIN), cells(*EMAIL), cells("group")
        student_ids = cells(*self.student_id_headings)
        rows = []
        for line, row in self.table.rows.items():
            person = Person(
                name=names[line] or f"{first_names[line]} {last_names[line]}".strip(),
                platform_id=ids.get(line, ""),
                student_id=student_ids[line].removeprefix("#"),
                email=emails[line],
                login=logins[line].removeprefix("#"),
            )
            person.name = (
                person.name or person.login or emails[line] or person.student_id or person.platform_id
            )
            if person.name:
                is_excused = normalize_text(row[column]) in ("ex", "excused")
                rows.append(Row(line, person, groups=(groups[line],), is_excused=is_excused))
        return rows
