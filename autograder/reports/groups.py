"""Groups the students whose code gives the same wrong outputs in an exercise."""

import hashlib
from dataclasses import dataclass, field

from autograder.gradebook.grade import Grade
from autograder.reports.feedback import Section
from selfcheck.failure import Failure

NOT_STARTED = "not-started"


@dataclass
class Group:
    exercise: str
    key: str
    is_named: bool  # the course's catalogue has the mistake
    common_headlines: list[str]  # those that every member's report has
    observation: str  # what the members have in common by the definition of `key`
    students: dict[str, Grade] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return " ".join(self.common_headlines[:2]) or self.observation


class GroupIndex:
    def __init__(self) -> None:
        self._groups: dict[str, dict[str, Group]] = {}  # by exercise and key
        self._memberships: dict[tuple[str, str], Group] = {}  # by exercise and student

    def add_section(self, grade: Grade, section: Section) -> None:
        if not section.causes:
            return
        key, is_named = _compute_key(section)
        headlines = [] if section.is_unstarted else list(dict.fromkeys(c.headline for c in section.causes))
        candidate = Group(section.item, key, is_named, headlines, _describe_outputs(section))
        group = self._groups.setdefault(section.item, {}).setdefault(key, candidate)
        group.common_headlines = [headline for headline in group.common_headlines if headline in headlines]
        group.students[grade.submission.student] = grade
        self._memberships[section.item, grade.submission.student] = group

    def list_groups(self, exercise: str | None = None) -> list[Group]:
        """Return the groups of `exercise`, or of all exercises, largest first."""
        by_key = self._groups.values() if exercise is None else [self._groups.get(exercise, {})]
        groups = [group for groups in by_key for group in groups.values()]
        return sorted(groups, key=lambda group: (-len(group.students), not group.is_named))

    def get_group(self, exercise: str, key: str) -> Group | None:
        return self._groups.get(exercise, {}).get(key)

    def get_student_group(self, exercise: str, student: str) -> Group | None:
        return self._memberships.get((exercise, student))


def _compute_key(section: Section) -> tuple[str, bool]:
    """Return the key of the group for `section`, and whether known mistakes explain all its failures."""
    if section.is_unstarted:
        return NOT_STARTED, False
    is_named = all(cause.failure.mistake for cause in section.causes)
    outputs = [(c.name, c.hidden, _get_output(c.failure)) for c in section.checks if c.failure]
    # A check may word the hint of one mistake differently for each kind of code.
    hints = sorted({(cause.failure.mistake, cause.headline) for cause in section.causes})
    signature = hints if is_named else outputs
    return hashlib.sha256(ascii(signature).encode()).hexdigest()[:12], is_named


def _get_output(failure: Failure) -> tuple[str, ...]:
    """Return the input and output of `failure`. An exception's text is omitted: it has variables' names."""
    if failure.kind != "mismatch":
        return failure.call, failure.kind, failure.error_type
    return failure.call, failure.got or failure.problem


def _describe_outputs(section: Section) -> str:
    if section.is_unstarted:
        return "Not started."
    title, failure = next((check.title, check.failure) for check in section.checks if check.failure)
    outcome = f"raises `{failure.error_type}`" if failure.error_type else "fails in the same way"
    return f"The code {outcome} in the check “{title}”."
