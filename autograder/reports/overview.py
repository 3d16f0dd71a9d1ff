"""Class statistics, accumulated one record at a time."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal

from autograder.files.tables import escape_formula
from autograder.gradebook.changes import Change, summarize_changes
from autograder.gradebook.grade import TOTAL, Grade, get_possible_points
from autograder.reports.feedback import Report
from autograder.reports.groups import NOT_STARTED, Group, GroupIndex
from autograder.reports.report_state import hash_feedback
from selfcheck.rubric import Rubric

BIN_COUNT = 10
ATTENTION_TAG = "needs attention"
UNTOUCHED = "No exercise is started. This may be the wrong copy of the files."
LOW_SCORE = "Earned under half of the points."
UNGRADED_STATUSES = ("grader fault", "not graded")


@dataclass
class PassRate:
    title: str
    attempted: Counter[bool] = field(default_factory=Counter)  # by whether the check is hidden
    passed: Counter[bool] = field(default_factory=Counter)


class Overview:
    def __init__(self, rubric: Rubric) -> None:
        self.rubric = rubric
        self.maxima = get_possible_points(rubric)  # by exercise and manual item
        self._total = self.maxima.pop(TOTAL)
        self.grades: list[Grade] = []
        self.by_label: dict[str, Grade] = {}  # as in grades.csv
        self.changes: list[Change] = []  # of the last run that changed a grade
        self.rates: dict[str, dict[str, PassRate]] = defaultdict(dict)  # by exercise and check
        self.not_started: Counter[str] = Counter()
        self.groups = GroupIndex()
        self.feedback_digests: dict[str, str] = {}  # by student
        self._untouched_students: set[str] = set()

    def add_report(self, grade: Grade, report: Report) -> None:
        student = grade.submission.student
        self.grades.append(grade)
        self.by_label[escape_formula(student)] = grade
        self.feedback_digests[student] = hash_feedback(report)
        self._untouched_students.update([student] * report.is_untouched)
        for section in report.sections:
            self.groups.add_section(grade, section)
            self.not_started[section.item] += section.is_unstarted
            for check in [] if section.is_unstarted else section.checks:
                rate = self.rates[section.item].setdefault(check.name, PassRate(check.title))
                rate.attempted[check.hidden] += 1
                rate.passed[check.hidden] += not check.failure

    def list_reasons(self, grade: Grade) -> list[str]:
        """Return why `grade` needs attention on the class page, which also lists low scores."""
        if grade.subtotal is None or grade.is_excused or grade.has_final_total:
            return grade.attention_reasons
        if grade.submission.student in self._untouched_students:
            return [UNTOUCHED, *grade.attention_reasons]
        unmarked = sum(self.rubric.manual[item].points for item in grade.unmarked_items)
        return grade.attention_reasons + [LOW_SCORE] * (2 * grade.subtotal < self._total - unmarked)

    def list_tags(self, grade: Grade) -> list[str]:
        """Return the class page's filter tags: the status, and the conditions that it overrides."""
        is_late, unmarked = grade.lateness.is_late, grade.unmarked_items
        conditions = {ATTENTION_TAG: self.list_reasons(grade), "late": is_late, "unmarked": unmarked}
        return list(dict.fromkeys([grade.status, *(tag for tag, applies in conditions.items() if applies)]))

    @property
    def tag_counts(self) -> dict[str, int]:
        return dict(sorted(Counter(tag for grade in self.grades for tag in self.list_tags(grade)).items()))

    @property
    def change_summary(self) -> str:
        return summarize_changes(self.changes)

    @property
    def unmarked(self) -> dict[str, list[Grade]]:
        """The grades that still lack a mark, by manual item."""
        by_item = {item: [g for g in self.grades if item in g.unmarked_items] for item in self.rubric.manual}
        return {item: grades for item, grades in by_item.items() if grades}

    @property
    def mistakes(self) -> list[Group]:
        """The groups of a known mistake or of several students, largest first."""
        groups = (group for group in self.groups.list_groups() if group.key != NOT_STARTED)
        return [group for group in groups if group.is_named or len(group.students) > 1]

    @property
    def unique_faults(self) -> list[Group]:
        """The groups of one student whose mistake is unknown."""
        groups = (group for group in self.groups.list_groups() if group.key != NOT_STARTED)
        return [group for group in groups if not group.is_named and len(group.students) == 1]

    @property
    def totals(self) -> list[Decimal]:
        return [grade.total for grade in self.grades if grade.total is not None and not grade.is_excused]

    @property
    def averages(self) -> dict[str, Decimal]:
        totals = self.totals
        return {"mean": statistics.mean(totals), "median": statistics.median(totals)} if totals else {}

    @property
    def histogram(self) -> list[tuple[Decimal, int]]:
        """Each bin's lower edge and count. The last bin holds full marks alone."""
        counts = Counter(int(total * BIN_COUNT / (self._total or 1)) for total in self.totals)
        return [(self._total * index / BIN_COUNT, counts[index]) for index in range(BIN_COUNT + 1)]

    def compute_mean(self, number: str) -> Decimal | None:
        points = [grade.points[number] for grade in self.grades if number in grade.points]
        return sum(points, Decimal(0)) / len(points) if points else None

    @property
    def attention(self) -> dict[str, list[Grade]]:
        """The grades that have flags, by cause. Ungraded uploads and rare causes come first, copies last."""
        return self._group_by_reason(lambda grade: grade.attention_reasons)

    @property
    def page_attention(self) -> dict[str, list[Grade]]:
        """`attention`, with untouched uploads and low scores."""
        return self._group_by_reason(self.list_reasons)

    def _group_by_reason(self, list_reasons: Callable[[Grade], list[str]]) -> dict[str, list[Grade]]:
        by_reason = defaultdict(list)
        for grade in self.grades:
            for reason in list_reasons(grade):
                by_reason[reason].append(grade)

        def rank_reason(reason: str) -> tuple[bool, bool, bool, bool, int]:
            grades = by_reason[reason]
            is_graded = all(grade.status not in UNGRADED_STATUSES for grade in grades)
            return (
                is_graded,
                reason != UNTOUCHED,
                reason == LOW_SCORE,
                reason in grades[0].copy_flags,
                len(grades),
            )

        return {reason: by_reason[reason] for reason in sorted(by_reason, key=rank_reason)}
