"""Converts the marking app's log to the marks of a grade."""

from dataclasses import dataclass, field
from decimal import Decimal

from autograder.errors import UsageError
from autograder.gradebook.grade import TOTAL, CodeLine, Grade, Mark, get_possible_points
from autograder.store.marks_log import Key, MarksLog, Value
from autograder.store.submission import Submission
from selfcheck.feedback.scoring import format_points
from selfcheck.rubric import Rubric
from selfcheck.text import clip, join_truncated, one_line

MAX_NAMES = 6
REVIEW_ADVICE = "Review the marks in `grade serve`."


@dataclass(frozen=True)
class Criterion:
    id: str
    text: str
    points: Decimal


@dataclass
class _ItemMarks:
    """What the log gives one student in one item."""

    version: tuple[int, int, str]  # of its inputs: the student's entries, the class-wide ones and the work
    marks: list[Mark] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    review_reasons: list[str] = field(default_factory=list)
    is_reviewed: bool = False


class LoggedMarks:
    def __init__(self, log: MarksLog, rubric: Rubric) -> None:
        self.log, self._rubric = log, rubric
        self.possible = get_possible_points(rubric)
        self._cache: dict[tuple[str, str], _ItemMarks] = {}  # by student and item

    def list_criteria(self, item: str) -> list[Criterion]:
        """Return the criteria of `item`, oldest first."""
        keys = sorted(key for key in self.log.list_keys("") if key.kind == "criterion" and key.item == item)
        values = ((key, self.log.get_value(key)) for key in keys)
        return [Criterion(key.name, value.text, value.points) for key, value in values if value]

    def starts_from_zero(self, item: str) -> bool:
        """Return whether the criteria of the manual `item` are added to 0, and not to its maximum."""
        return (value := self.log.get_value(Key("start", item))) is not None and value.text == "zero"

    def get_work_digest(self, submission: Submission, item: str) -> str:
        """Return a digest of what a marker of `item` reads. Only `upload_digest` covers the write-ups."""
        return submission.digest[:16] + (submission.upload_digest[:16] if item in self._rubric.manual else "")

    def collect_values(self, student: str, item: str) -> dict[Key, Value]:
        """Return the values in force for `student` in `item`, without those of deleted criteria."""
        keys = sorted(key for key in self.log.list_keys(student) if key.item == item and key.kind != "marker")
        values = {key: value for key in keys if (value := self.log.get_value(key))}
        return {
            key: value for key, value in values.items() if key.kind != "applied" or self._get_criterion(key)
        }

    def apply_marks(self, grade: Grade) -> None:
        """Add the logged marks to `grade`, which already has those of the sheets."""
        student, counts = grade.submission.student, self.log.entry_counts
        for item in (item for item in self.possible if item in counts[student]):
            version = counts[student][item], counts[""][item], self.get_work_digest(grade.submission, item)
            if not (logged := self._cache.get((student, item))) or logged.version != version:
                values = self.collect_values(student, item)
                logged = self._cache[student, item] = _ItemMarks(version)
                if values:
                    self._evaluate_values(logged, grade, item, values)
            grade.marks |= dict.fromkeys(logged.marks, "")
            grade.attention += logged.flags
            if logged.review_reasons:
                grade.has_stale_override, grade.review_reasons[item] = True, logged.review_reasons
            elif logged.is_reviewed:
                grade.reviewed_items.add(item)

    def list_notices(self, students: set[str]) -> list[str]:
        """Return what the log holds that does not count, given the `students` of the class."""
        keys = [key for student in self.log.students for key in self.log.list_keys(student)]
        keys = [key for key in keys if key.kind not in ("marker", "dismissal") and self.log.get_value(key)]
        unknown = {
            "students who are not in the class": {key.student for key in keys} - students,
            "items that the rubric does not assign": {key.item for key in keys} - self.possible.keys(),
        }
        notices = [
            f"The marks of {subject} are kept, but do not count: {join_truncated(sorted(names), MAX_NAMES)}."
            for subject, names in unknown.items()
            if names
        ]
        notices += [
            f"The last line of {path.name} is incomplete, and was not read."
            for path in sorted(self.log.truncated_files)
        ]
        return list(map(one_line, notices))

    def _get_criterion(self, applied: Key) -> Value | None:
        if not (heads := self.log.list_heads(Key("criterion", applied.item, "", applied.name))):
            marker = self.log.list_heads(applied)[-1].change.marker
            raise UsageError(
                f"{one_line(marker)} applied a criterion of {applied.item} that no marks-*.jsonl defines. "
                "Copy the current file of every marker into the output directory."
            )
        return heads[-1].value

    def _evaluate_values(self, logged: _ItemMarks, grade: Grade, item: str, values: dict[Key, Value]) -> None:
        """Fill in `logged`. Points that a marker has set are final, so criteria then only comment."""
        logged.review_reasons = self._find_problems(grade.submission, item, values)
        logged.flags = [f"{reason} {REVIEW_ADVICE}" for reason in logged.review_reasons]
        logged.is_reviewed = item not in self._rubric.manual or any(key.kind != "comment" for key in values)
        sheet_marks = [mark for mark in grade.marks if mark.item == item]
        final_points = values.get(Key("points", item, grade.submission.student))
        sheet_mark = next((mark for mark in sheet_marks if mark.points is not None), None)
        marks, is_final = [], bool(final_points or sheet_mark)
        if final_points and not sheet_mark:
            points = min(max(final_points.points, Decimal(0)), self.possible[item])
            marks.append(Mark(item, points, origin="app"))
        elif final_points and sheet_mark and final_points.points != sheet_mark.points:
            logged.flags.append(
                f"{item} was set to {format_points(final_points.points)} in `grade serve`, but "
                f"{grade.marks[sheet_mark]} counts. Delete one of the two."
            )
        elif not is_final and item in self._rubric.manual and logged.is_reviewed:
            is_zero = self.starts_from_zero(item) and all(key.kind != "done" for key in values)
            start = Decimal(0) if is_zero else self.possible[item]
            marks.append(Mark(item, start, origin="start"))
        for key, value in values.items():
            if key.kind == "applied" and (criterion := self._get_criterion(key)):
                change = Decimal(0) if is_final else criterion.points
                marks.append(Mark(item, None, change, criterion.text, origin="criterion"))
            elif key.kind == "comment":
                line = CodeLine(value.file, value.line, value.code) if value.file else None
                marks.append(Mark(item, reason=value.text, code_line=line, origin="app"))
        for mark in marks:
            # Markers on two machines may each have created and applied the same criterion.
            earlier_marks = sheet_marks + logged.marks
            if not (any(map(mark.is_duplicate, earlier_marks)) if mark.change else mark in earlier_marks):
                logged.marks.append(mark)

    def list_dependencies(self, item: str, values: dict[Key, Value]) -> list[Key]:
        """Return the keys that determine the points of `item`, for a student who has `values`."""
        student = next(iter(values)).student
        keys = [Key("criterion", item, "", key.name) for key in values if key.kind == "applied"]
        return [*dict.fromkeys([*values, Key("points", item, student)]), *keys, Key("start", item)]

    def _find_problems(self, submission: Submission, item: str, values: dict[Key, Value]) -> list[str]:
        """Return why the marks of `item` need a review: changed work, a changed maximum or a conflict."""
        digest, maximum, problems = self.get_work_digest(submission, item), self.possible[item], []
        subject = "the total" if item == TOTAL else item
        for value in values.values():
            if value.work != digest:
                problems.append(f"The work has changed since {subject} was marked.")
            if value.maximum != maximum:
                before, after = format_points(value.maximum), format_points(maximum)
                problems.append(f"The marks of {subject} were out of {before}, and are now out of {after}.")
        # Every change writes this key, so it has several heads if markers did not see each other's marks.
        heads = self.log.list_heads(Key("marker", item, submission.student))
        if len(heads) > 1 and len(names := sorted({head.change.marker for head in heads})) > 1:
            problems.append(
                one_line(f"{' and '.join(names)} marked {subject} without seeing each other's marks.")
            )
        for key in self.list_dependencies(item, values):
            if len(heads := self.log.list_heads(key)) > 1:
                markers = {_describe_value(key, head.value): head.change.marker for head in heads}
                if len(markers) > 1:
                    texts = ", ".join(f"{marker} gave {text}" for text, marker in markers.items())
                    counted = _describe_value(key, heads[-1].value)
                    problems.append(
                        one_line(f"Markers disagree on {subject}: {texts}. For now, {counted} counts.")
                    )
        return list(dict.fromkeys(problems))


def _describe_value(key: Key, value: Value | None) -> str:
    if value is None:
        return "nothing"
    points = format_points(value.points)
    descriptions = {
        "points": points,
        "criterion": f"{points} for “{clip(value.text, 200)}”",
        "comment": f"“{clip(value.text, 200)}”",
        "start": f"a start from {value.text}",
    }
    return descriptions.get(key.kind, "a mark")
