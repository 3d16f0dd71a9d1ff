"""Joins submissions with the roster: the rows of each, and the students without a submission."""

from collections import Counter, defaultdict
from decimal import Decimal

from autograder.files.tables import normalize_text
from autograder.gradebook.grade import TOTAL, Grade
from autograder.gradebook.matching import RowFinder
from autograder.gradebook.roster import Roster
from autograder.platforms.sheet import Row
from autograder.store.submission import Submission

MAX_TEAM_SIZE = 8  # a larger group in the roster is a section, whose members work alone


class Enrolment:
    def __init__(self, roster: Roster | None, grades: list[Grade]) -> None:
        """Find each submission's rows, and add to `grades` the students who submitted nothing."""
        self._grades = grades
        self._rows: dict[str, list[Row]] = {}
        self._owners: dict[int, Grade] = {}  # by roster line
        self._claims: dict[int, list[Grade]] = defaultdict(list)  # the grades that match each roster line
        self._disputes: dict[int, list[Grade]] = {}
        self._has_group_column = bool(roster and roster.table.has_columns("group"))
        self._group_sizes = Counter(group for row in (roster.rows if roster else []) for group in row.groups)
        # Moodle's download of a team assignment has names like `Team 1-Ann Lee`.
        self._has_team_prefixes = not roster and all(
            grade.submission.platform == "moodle" and "-" in grade.submission.student for grade in grades
        )
        if roster:
            finder = RowFinder(roster)
            for grade in grades:
                rows, problems = finder.find_rows(grade.submission)
                self._rows[grade.submission.student] = rows
                grade.attention += problems
                grade.is_excused = bool(rows) and all(row.is_excused for row in rows)
            self._set_roster_names(roster)
            self._add_absent_students(roster)
        for grade in grades:
            for row in (row for row in self.get_rows(grade) if not row.is_excused):
                self._claims[row.line].append(grade)

    def get_rows(self, grade: Grade) -> list[Row]:
        return self._rows.get(grade.submission.student, [])

    def get_assigned_rows(self, grade: Grade) -> list[Row]:
        """Return the rows of `grade`, except those that are disputed or assigned to another submission."""
        return [row for row in self.get_rows(grade) if row.is_excused or self._owners.get(row.line) is grade]

    def assign_rows(self) -> None:
        """Assign each row to its only matching submission, preferring those with an overridden total."""
        self._owners, self._disputes = {}, {}
        for line, grades in self._claims.items():
            overridden = [grade for grade in grades if TOTAL in grade.overrides] if grades[1:] else []
            if len(candidates := overridden or grades) == 1:
                self._owners[line] = candidates[0]
            else:
                self._disputes[line] = candidates

    def list_flags(self, grade: Grade) -> list[str]:
        """Return the flags of the rows of `grade`. Call `assign_rows` first."""
        rows, flags = self.get_rows(grade), list[str]()
        if grade.is_submitted and not grade.has_final_total:
            flags += dict.fromkeys(row.flag for row in rows if row.flag)
        for row in rows:
            if any(grade is other for other in self._disputes.get(row.line, [])):
                flags.append(
                    f"{len(self._disputes[row.line])} submissions match line {row.line} of the roster, so it "
                    "is not filled in. Override the total of the one that counts."
                )
        return flags

    def list_rivals(self, grade: Grade) -> list[Grade]:
        """Return the other grades that match a row of `grade`."""
        claims = (self._claims.get(row.line, []) for row in self.get_rows(grade))
        return [other for grades in claims for other in grades if other is not grade]

    def are_partners(self, first: Grade, second: Grade) -> bool:
        """Return whether the two submissions are from members of one team."""
        return not self._list_teams(first).isdisjoint(self._list_teams(second))

    def _list_teams(self, grade: Grade) -> set[str]:
        if self._has_team_prefixes:  # each member's directory then has the team's files
            return {f"{grade.submission.student.rpartition('-')[0]} {grade.submission.upload_digest}"}
        groups = {group for row in self.get_rows(grade) for group in row.groups if group}
        # Without a known heading, any cell may be the group. Moodle's download then names it as well.
        origin = normalize_text(grade.submission.origin)
        named = {group for group in groups if origin.startswith(f"{normalize_text(group)} ")}
        teams = groups if self._has_group_column else named
        return {team for team in teams if self._group_sizes[team] <= MAX_TEAM_SIZE}

    @property
    def totals(self) -> dict[int, Decimal]:
        """The totals to upload, by roster line."""
        return {line: grade.total for line, grade in self._owners.items() if grade.total is not None}

    def _set_roster_names(self, roster: Roster) -> None:
        named = [(g, rows[0].person.name) for g in self._grades if len(rows := self.get_rows(g)) == 1]
        name_counts = Counter([row.person.name for row in roster.rows] + [name for _, name in named])
        for grade, name in named:
            label = grade.submission.student
            if len(grade.submission.people) < 2 and name != label:
                # A unique name is counted twice: for its row and for this submission.
                grade.roster_name = name if name_counts[name] == 2 else f"{name} – {label}"

    def _add_absent_students(self, roster: Roster) -> None:
        matched_lines = {row.line for rows in self._rows.values() for row in rows}
        label_counts = Counter([row.person.name for row in roster.rows] + list(self._rows))
        for row in roster.rows:
            if row.line not in matched_lines:
                name = row.person.name
                label = name if label_counts[name] == 1 else f"{name} (roster line {row.line})"
                grade = Grade(Submission(student=label), is_submitted=False, is_excused=row.is_excused)
                self._grades.append(grade)
                self._rows[label] = [row]
