"""Validates a marker's actions, and appends each to their log as one change."""

import hashlib
from decimal import Decimal

from autograder.files.tables import parse_number
from autograder.gradebook.grade import MAX_QUOTE_LENGTH, Grade
from autograder.gradebook.logged_marks import LoggedMarks
from autograder.gradebook.marks import SIGNS
from autograder.gradebook.student_code import StudentCode
from autograder.reports.feedback import format_signed
from autograder.store.marks_log import Key, MarksLog, Value, create_id
from selfcheck.feedback.scoring import format_points
from selfcheck.text import clip, one_line

MAX_TEXT_LENGTH = 5_000
type Values = dict[Key, Value | None]


class RefusedEdit(Exception):
    """An action that is invalid, or that would overwrite something which its marker has not seen."""


class ItemEditor:
    """The actions of `marker` on `item`."""

    def __init__(self, logged: LoggedMarks, marker: str, item: str, is_manual: bool) -> None:
        self._logged, self._log, self._marker = logged, logged.log, marker
        self._item, self._maximum, self._is_manual = item, logged.possible[item], is_manual

    def add_criterion(self, text: str, points_text: str, grades: list[Grade]) -> str:
        """Create a criterion, unless it exists, and apply it to `grades`. Return its id."""
        value, criteria = self._parse_criterion(text, points_text), self._logged.list_criteria(self._item)
        ids = (c.id for c in criteria if (c.text, c.points) == (value.text, value.points))
        criterion_id = next(ids, create_id())
        values: Values = {Key("criterion", self._item, "", criterion_id): value}
        if self._is_manual and value.points and not any(criterion.points for criterion in criteria):
            # The first criterion with points decides between awarding and deducting, if that moves no grade.
            is_used = any(self._log.list_users(criterion.id) for criterion in criteria)
            is_zero = self._logged.starts_from_zero(self._item) if is_used else value.points > 0
            values[Key("start", self._item)] = Value(text="zero" if is_zero else "maximum")
        for grade in grades:
            values |= self._build_application(criterion_id, grade, True)
        is_new = all(criterion.id != criterion_id for criterion in criteria)
        self._save(f"{'Added' if is_new else 'Applied'} {_describe_criterion(value)}", values)
        return criterion_id

    def edit_criterion(self, criterion_id: str, text: str, points_text: str, revision: str) -> None:
        key, value = self._get_criterion(criterion_id)[0], self._parse_criterion(text, points_text)
        self._require_unchanged(key, revision)
        self._save(f"Changed a criterion to {_describe_criterion(value)}", {key: value})

    def delete_criterion(self, criterion_id: str, revision: str) -> None:
        key, value = self._get_criterion(criterion_id)
        self._require_unchanged(key, revision)
        self._save(f"Deleted {_describe_criterion(value)}", {key: None})

    def apply_criterion(self, criterion_id: str, included: list[Grade], excluded: list[Grade]) -> None:
        """Apply the criterion to `included`, and remove it from `excluded`."""
        description, values = (
            _describe_criterion(self._get_criterion(criterion_id)[1]),
            dict[Key, Value | None](),
        )
        for grades, is_applied in ((included, True), (excluded, False)):
            for grade in grades:
                values |= self._build_application(criterion_id, grade, is_applied)
        self._save(f"{'Applied' if included else 'Removed'} {description}", values)

    def set_start(self, is_zero: bool) -> None:
        value = Value(text="zero" if is_zero else "maximum")
        self._save(f"Made criteria count from {value.text}", {Key("start", self._item): value})

    def set_points(self, grade: Grade, text: str, revision: str) -> None:
        """Set the final points of `grade` to `text`, or remove them if it is empty."""
        key = Key("points", self._item, grade.submission.student)
        if not text.strip():
            self._require_revision(grade, revision)
            return self._save("Removed the set points", {key: None})
        if text.strip()[0] in SIGNS:
            raise RefusedEdit(
                "Type the final points, without a sign. To add or deduct points, use a criterion."
            )
        points = self._parse_points(text)
        self._require_revision(grade, revision)
        self._require_no_sheet_points(grade)
        return self._save(
            f"Set {format_points(points)} points", {key: self._create_value(grade, points=points)}
        )

    def set_done(self, grade: Grade, is_done: bool, revision: str) -> None:
        """Give `grade` the checks' points, or a manual item's maximum, in place of any criteria or points."""
        self._require_revision(grade, revision)
        keys = [key for key in self._collect_values(grade) if key.kind in ("applied", "points") and is_done]
        values: Values = dict.fromkeys(keys)
        values[Key("done", self._item, grade.submission.student)] = (
            self._create_value(grade) if is_done else None
        )
        action = "Gave full marks" if self._is_manual else "Confirmed the points"
        self._save(action if is_done else "Removed the mark", values)

    def add_comment(self, grade: Grade, text: str, code: StudentCode, file: str, line_text: str) -> None:
        """Add a comment. If `line_text` is a line number, attach it to that line of `file` in `code`."""
        value = self._create_value(grade, text=_clean_text(text))
        if line_text := line_text.strip():
            lines = {str(n): line for n, line in enumerate(code.files.get(file, "").split("\n"), 1)}
            if file not in code.files or line_text not in lines:
                raise RefusedEdit(f"{file or 'The code'} has no line {clip(line_text, 20)}.")
            quote = {"file": file, "line": int(line_text), "code": lines[line_text][:MAX_QUOTE_LENGTH]}
            value = value.model_copy(update=quote)
        if value not in self._collect_values(grade).values():
            key = Key("comment", self._item, grade.submission.student, create_id())
            self._save(f"Commented “{clip(one_line(value.text), 60)}”", {key: value})

    def edit_comment(self, grade: Grade, comment_id: str, text: str | None, revision: str) -> None:
        """Replace the comment's text, or delete the comment if `text` is None."""
        key = Key("comment", self._item, grade.submission.student, comment_id)
        self._require_unchanged(key, revision)
        if value := self._log.get_value(key):
            edited = None if text is None else value.model_copy(update={"text": _clean_text(text)})
            action = f"{'Edited' if edited else 'Deleted'} the comment “{clip(one_line(value.text), 60)}”"
            self._save(action, {key: edited})

    def keep_marks(self, grade: Grade, revision: str) -> None:
        """Confirm the marks in force for the current work, which also settles their conflicts."""
        self._require_revision(grade, revision)
        if not (current := self._collect_values(grade)):
            return
        keys = self._logged.list_dependencies(self._item, current)
        values: Values = {key: self._log.get_value(key) for key in keys if len(self._log.list_heads(key)) > 1}
        stamp = self._create_value(grade).model_dump(include={"work", "maximum"})
        values |= {key: value.model_copy(update=stamp) for key, value in current.items()}
        values[Key("marker", self._item, grade.submission.student)] = Value()
        self._log.append_change(self._marker, "Kept the marks", values)

    def _build_application(self, criterion_id: str, grade: Grade, is_applied: bool) -> Values:
        student = grade.submission.student
        key = Key("applied", self._item, student, criterion_id)
        if not is_applied:
            return {key: None}
        return {
            key: self._log.get_value(key) or self._create_value(grade),
            Key("done", self._item, student): None,
        }

    def _save(self, action: str, values: Values) -> None:
        if changed := {key: value for key, value in values.items() if value != self._log.get_value(key)}:
            keys = dict.fromkeys(Key("marker", self._item, key.student) for key in changed if key.student)
            # A conflict of markers stays flagged until `keep_marks`.
            changed |= {key: Value() for key in keys if len(self._log.list_heads(key)) < 2}
            self._log.append_change(self._marker, action, changed)

    def _collect_values(self, grade: Grade) -> dict[Key, Value]:
        return self._logged.collect_values(grade.submission.student, self._item)

    def _create_value(self, grade: Grade, points: Decimal = Decimal(0), text: str = "") -> Value:
        work = self._logged.get_work_digest(grade.submission, self._item)
        return Value(points=points, text=text, work=work, maximum=self._maximum)

    def _get_criterion(self, criterion_id: str) -> tuple[Key, Value]:
        if not (value := self._log.get_value(key := Key("criterion", self._item, "", criterion_id))):
            raise RefusedEdit("That criterion has been deleted.")
        return key, value

    def _parse_criterion(self, text: str, points_text: str) -> Value:
        points_text = points_text.strip() or "0"
        sign = SIGNS.get(points_text[0])
        points = self._parse_points(points_text[1:] if sign else points_text)
        return Value(points=points * (sign or 1) or Decimal(0), text=_clean_text(text))

    def _parse_points(self, text: str) -> Decimal:
        try:
            points = parse_number(clip(text.strip(), 20))
        except ValueError as error:
            raise RefusedEdit(f"{error}.") from None
        if points != round(points, 2):
            raise RefusedEdit(f"{points} has more than two decimals.")
        if points > self._maximum:
            raise RefusedEdit(
                f"{points} is more than the {format_points(self._maximum)} points of {self._item}."
            )
        return points

    def _require_no_sheet_points(self, grade: Grade) -> None:
        for mark, location in grade.marks.items():
            if mark.item == self._item and mark.origin == "sheet" and mark.points is not None:
                raise RefusedEdit(f"{location} sets these points. Edit or delete that line.")

    def _require_revision(self, grade: Grade, revision: str) -> None:
        if revision != get_item_revision(self._log, self._item, grade.submission.student):
            raise RefusedEdit(
                "These marks were changed elsewhere after you opened them. Look again, then repeat."
            )

    def _require_unchanged(self, key: Key, revision: str) -> None:
        if revision != self._log.get_head_id(key):
            raise RefusedEdit(
                f"That {key.kind} was changed elsewhere after you opened it. Look again, then repeat."
            )


def get_item_revision(log: MarksLog, item: str, student: str) -> str:
    """Return a digest that changes with each change to the marks of `student` in `item`."""
    head_ids = [log.get_head_id(key) for key in sorted(log.list_keys(student)) if key.item == item]
    return hashlib.sha256(" ".join(head_ids).encode()).hexdigest()[:16]


def _clean_text(text: str) -> str:
    if not (text := text.replace("\r\n", "\n").strip()):
        raise RefusedEdit("The text is empty.")
    if len(text) > MAX_TEXT_LENGTH:
        raise RefusedEdit(f"The text has {len(text):,} characters; the limit is {MAX_TEXT_LENGTH:,}.")
    return text


def _describe_criterion(value: Value) -> str:
    return f"“{clip(one_line(value.text), 60)}”" + (
        f" ({format_signed(value.points)})" if value.points else ""
    )
