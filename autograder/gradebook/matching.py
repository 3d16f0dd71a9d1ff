"""Matches submitters to roster rows, and names in the instructor's files to students."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

from autograder.files.tables import escape_formula, normalize_text
from autograder.gradebook.grade import Grade
from autograder.gradebook.roster import Roster
from autograder.platforms import PLATFORMS
from autograder.platforms.ilias import drop_replaced_letters, is_team_name
from autograder.platforms.sheet import Row
from autograder.store.submission import Person, Submission


def _normalize_id(text: str) -> str:
    text = text.strip().casefold()
    return text.lstrip("0") if text.isdecimal() else text  # spreadsheets drop leading zeros


def _normalize_name(name: str) -> str:
    return normalize_text(name).replace(" ", "")


def _list_rotations(name: str) -> set[str]:
    """Return each word rotation of `name`, so that "Ann Lee", "Lee, Ann", "ann_lee" and "leeann" match."""
    words = normalize_text(name).split()
    return {"".join(words[shift:] + words[:shift]) for shift in range(min(len(words), 8))}


class Index[Item]:
    """Looks up items by identifier, falling back to the normalized name."""

    def __init__(self) -> None:
        self._by_id: dict[str, dict[int, Item]] = defaultdict(dict)
        self._by_name: dict[str, dict[int, Item]] = defaultdict(dict)

    def add(
        self, item: Item, ids: Iterable[str], names: Iterable[str] = (), ordered_names: Iterable[str] = ()
    ) -> None:
        """Index `item`. Words of `names` match in any rotation, those of `ordered_names` only in order."""
        for key in filter(None, map(_normalize_id, ids)):
            self._by_id[key][id(item)] = item
        keys = [key for name in names for key in _list_rotations(name)]
        for key in keys + list(map(_normalize_name, ordered_names)):
            self._by_name[key][id(item)] = item

    def find_by_id(self, text: str) -> list[Item]:
        return list(self._by_id.get(_normalize_id(text), {}).values())

    def find(self, text: str) -> list[Item]:
        return self.find_by_id(text) or list(self._by_name.get(_normalize_name(text), {}).values())


class RowFinder:
    def __init__(self, roster: Roster) -> None:
        self._platform = roster.platform if any(row.person.platform_id for row in roster.rows) else ""
        self._index, self._platform_index = Index[Row](), Index[Row]()
        self._group_index, self._ilias_index = Index[Row](), Index[Row]()
        for row in roster.rows:
            person = row.person
            self._platform_index.add(row, [person.platform_id])
            local_parts = [address.partition("@")[0] for address in (person.email, person.login)]
            # ILIAS appends the login to the name in its directory names.
            login_names = [name + person.login for name in _list_rotations(person.name)]
            rotations = _list_rotations(drop_replaced_letters(person.name))
            ilias_names = [name + suffix for name in rotations for suffix in (person.login, "")]
            self._ilias_index.add(row, [], ordered_names=ilias_names)
            names = [person.name, row.alias, person.platform_id, *local_parts]
            self._index.add(row, [person.student_id, person.email, person.login], names, login_names)
            self._group_index.add(row, map(_normalize_group, row.groups))

    def find_rows(self, submission: Submission) -> tuple[list[Row], list[str]]:
        """Return the rows of the submitters of `submission`, and a message for each failed match."""
        if submission.platform == self._platform and (
            mismatch := PLATFORMS[submission.platform].find_mismatch(submission)
        ):
            return [], [mismatch]
        # Of a team, ILIAS names only the members who have uploaded a file.
        is_team = submission.platform == "ilias" and is_team_name(submission.origin)
        rows = self._group_index.find_by_id(_normalize_group(submission.origin)) if is_team else []
        problems = []
        if is_team and not rows:
            problems.append(
                "ILIAS names only a team's uploaders. To grade its other members too, add the column Group "
                "to the roster, with the team's name."
            )
        for person in submission.people or [Person(name=submission.student)]:
            members = self._group_index.find_by_id(_normalize_group(person.name))
            # Moodle gives a group's number where it would give a participant's.
            is_group = members and submission.platform == "moodle"
            matches = [] if is_group else self._find_candidates(person, submission)
            is_by_number = submission.platform == self._platform == "moodle"
            if is_by_number and len(matches) == 1 and _is_name_mismatch(person, matches[0]):
                problems.append(
                    f"{person.name} has the number of {matches[0].person.name} but not the name, so no row "
                    "is filled in. If it is a group, give a worksheet that has the Group column."
                )
            elif len(matches) == 1 or members:
                rows += matches if len(matches) == 1 else members
            elif matches:
                lines = " and ".join(str(row.line) for row in matches)
                problems.append(
                    f"{person.name} could be line {lines} of the roster, so neither is filled in."
                )
            else:
                problems.append(f"{person.name} matches nobody in the roster.")
        return list({row.line: row for row in rows}.values()), problems

    def _find_candidates(self, person: Person, submission: Submission) -> list[Row]:
        if person.platform_id and submission.platform == self._platform:
            # No fallback: a student with the same name must not get the grade of one who has left.
            user_ids = _list_user_ids(person, submission)
            return next(filter(None, map(self._platform_index.find_by_id, user_ids)), [])
        for identifier in (person.student_id, person.email, person.login):
            if matches := self._index.find_by_id(identifier):
                return matches
        by_name = self._index.find(person.name) or self._index.find(submission.student)
        if not by_name and submission.platform == "ilias":
            by_name = self._ilias_index.find(person.name)
        return [
            row
            for row in by_name
            if not (person.student_id and row.person.student_id) and not (person.email and row.person.email)
        ]


def _normalize_group(group: str) -> str:
    """Return `group` without the punctuation that downloads drop, keeping 1-2 and 12 distinct."""
    return re.sub(r"(?<!\d) | (?!\d)", "", normalize_text(group)) or group


def _list_user_ids(person: Person, submission: Submission) -> list[str]:
    """Return the possible user names of `person` within `submission.origin`, longest first."""
    user, separator = person.platform_id, {"git": "-", "blackboard": "_"}.get(submission.platform)
    end = submission.origin.rfind(user) + len(user)
    if not (separator and user in submission.origin):
        return [user]
    parts = submission.origin[:end].split(separator)
    suffixes = [separator.join(parts[start:]) for start in range(len(parts))]
    return [suffix for suffix in suffixes if len(suffix) >= len(user) or user == submission.origin]


def _is_name_mismatch(person: Person, row: Row) -> bool:
    """Return whether the Moodle `person` and `row` have different names, and neither is anonymous."""
    words, row_words = normalize_text(person.name).split(), normalize_text(row.person.name).split()
    login = row.person.login
    is_anonymous = row.person.name == login or _normalize_name(person.name) in _normalize_name(login)
    name, row_name = "".join(words), "".join(row_words)
    is_match = all(word in name for word in row_words) or all(word in row_name for word in words)
    return not (is_match or is_anonymous or words == ["participant"])


class StudentFinder:
    def __init__(self, grades: Iterable[tuple[Grade, list[Row]]]) -> None:
        self._by_label: dict[str, Grade] = {}
        self._index = Index[Grade]()
        for grade, rows in grades:
            label = grade.submission.student
            people = grade.submission.people + [row.person for row in rows]
            identifiers = [text for person in people for text in _list_identifiers(person)]
            names = [label, *(person.name for person in people)]
            self._index.add(grade, identifiers, names)
            self._by_label |= {label: grade, escape_formula(label): grade}

    def find_grade(self, text: str) -> Grade:
        matches = [self._by_label[text]] if text in self._by_label else self._index.find(text)
        if len(matches) == 1:
            return matches[0]
        labels = [grade.submission.student for grade in matches] or get_close_matches(text, self._by_label, 2)
        suggestions = " or ".join(map(repr, labels))
        advice = f"Did you mean {suggestions}?" if labels else "Use a name from grades.csv."
        raise ValueError(f"{text!r} matches {'several students' if matches else 'nobody'}. {advice}")


def _list_identifiers(person: Person) -> list[str]:
    return [person.platform_id, person.student_id, person.email, person.login]
