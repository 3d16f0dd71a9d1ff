"""Detects uncommon code that students share with each other or with the model answers."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

from autograder.course import Course
from autograder.course.stubs import BEGIN, generate_stub
from autograder.gradebook.fragments import tokenize_exercises
from autograder.gradebook.grade import Grade
from autograder.gradebook.student_code import StudentCode
from autograder.store.marks_log import Key, MarksLog
from selfcheck.text import join_truncated

MIN_SIMILARITY = 0.8  # two functions match if they share this fraction of their fragments
MAX_OWNERS = 6  # a fragment that more students have is no evidence
MIN_EVIDENCE = 150  # the count of uncommon fragments in matching functions that flags a pair
BASELINE_FACTOR = 3  # the evidence must also be this many times the class baseline
MIN_MODULE_FRAGMENTS, MAX_CHANCE = 100, 0.01
MODEL, MAX_NAMES, MAX_EXERCISES = -1, 3, 7
Fragments = dict[str, "array[int]"]  # by exercise


@dataclass(frozen=True, eq=False)
class Match:
    """A student's code that matches a classmate's, or the model answers if `other` is None."""

    grade: Grade
    other: Grade | None
    numbers: list[str]  # of the matching exercises
    has_solution_marker: bool = False  # the code has a comment that only the model answers have

    @property
    def grades(self) -> list[Grade]:
        return [self.grade, self.other] if self.other else [self.grade]

    @property
    def dismissal_key(self) -> Key:
        return Key("dismissal", "", *sorted(grade.submission.student for grade in self.grades))

    @property
    def work_digest(self) -> str:
        return "".join(sorted(grade.submission.digest[:16] for grade in self.grades))

    def is_dismissed(self, log: MarksLog) -> bool:
        """Return whether a marker has dismissed this match. New code from either student revokes that."""
        return (value := log.get_value(self.dismissal_key)) is not None and value.work == self.work_digest

    def describe_source(self, grade: Grade) -> str:
        """Return what the code of `grade`, one of `grades`, matches."""
        names = [f"that of {other.name}" for other in self.grades if other is not grade]
        count = len(self.numbers)
        numbers = ", ".join(self.numbers) if count <= MAX_EXERCISES else f"{count} exercises"
        return f"{names[0] if names else 'the model answers'} in {numbers}"


def flag_matches(grade: Grade, matches: list[Match]) -> None:
    """Add a flag to `grade` for `matches`. A match with the model answers explains those with classmates."""
    if grade.has_final_total:
        return
    if any(match.has_solution_marker for match in matches):
        grade.copy_flags.append(
            f"The code holds `{BEGIN}`, which the model answers have and the handout has not."
        )
    matches = sorted((match for match in matches if match.numbers), key=lambda match: -len(match.numbers))
    if closest := [match for match in matches if not match.other] or matches:
        sources = [match.describe_source(grade) for match in closest]
        grade.copy_flags.append(f"The code matches {join_truncated(sources, MAX_NAMES)}.")
    grade.attention += grade.copy_flags


class CopyDetector:
    def __init__(self, course: Course) -> None:
        self._rubric, self._exercises, modules = course.rubric, course.rubric.assigned, course.rubric.modules
        self._grades: list[Grade] = []
        self._marked_students: set[int] = set()  # those whose code has BEGIN
        self.stub_fragments: set[int] = set()
        stub_code = StudentCode({f"{name}.py": generate_stub(name, course) for name in modules})
        self.stub_fragments = set[int]().union(*self._hash_fragments(stub_code).values())
        self.model_code = StudentCode({f"{name}.py": course.read_model_source(name) for name in modules})
        self._fragments = {MODEL: self._hash_fragments(self.model_code)}

    def add_code(self, grade: Grade, code: StudentCode) -> None:
        if any(f"{BEGIN}\n" in source for source in code.files.values()):
            self._marked_students.add(len(self._grades))
        self._fragments[len(self._grades)] = self._hash_fragments(code)
        self._grades.append(grade)

    def find_matches(self, are_partners: Callable[[Grade, Grade], bool]) -> list[Match]:
        """Return the suspicious pairs, except those for which `are_partners` is true."""
        pairs = {(MODEL, student): set[str]() for student in self._marked_students} | self._find_pairs()
        matches = []
        for (first, second), matched in sorted(pairs.items()):
            numbers, grade = [number for number in self._exercises if number in matched], self._grades[second]
            if first == MODEL:
                matches.append(Match(grade, None, numbers, second in self._marked_students))
            elif not are_partners(self._grades[first], grade):
                matches.append(Match(self._grades[first], grade, numbers))
        return matches

    def _find_pairs(self) -> dict[tuple[int, int], set[str]]:
        """Return the numbers of the matching exercises for each suspicious pair of student indices."""
        evidence: Counter[tuple[int, int]] = Counter()
        matched = defaultdict(set)
        for number in self._exercises:
            for pair, uncommon in self._find_similar_pairs(number):
                evidence[pair] += uncommon
                matched[pair].add(number)
        threshold = max(MIN_EVIDENCE, BASELINE_FACTOR * self._compute_baseline(evidence))
        matches = {pair: matched[pair] for pair, count in evidence.items() if count >= threshold}
        for pair, numbers in self._find_identical_modules():
            matches.setdefault(pair, matched[pair]).update(numbers)
        return matches

    def _compute_baseline(self, evidence: Counter[tuple[int, int]]) -> int:
        """Return the lower quartile of each student's highest `evidence`, or 0 for a small class."""
        closest = dict.fromkeys(range(len(self._grades)), 0)
        for pair, count in evidence.items():
            closest.update({student: max(closest[student], count) for student in pair if student != MODEL})
        return sorted(closest.values())[len(closest) // 4] if len(closest) > 2 * MAX_OWNERS else 0

    def _find_similar_pairs(self, number: str) -> Iterator[tuple[tuple[int, int], int]]:
        """Yield each pair that matches in exercise `number`, with its count of shared uncommon fragments."""
        owners = defaultdict(list)
        for student, fragments in self._fragments.items():
            for fragment in fragments[number]:
                owners[fragment].append(student)
        # Pairing only by uncommon fragments keeps the time linear in the class size.
        groups = Counter(tuple(ids) for ids in owners.values() if len(ids) - (MODEL in ids[:1]) <= MAX_OWNERS)
        shared: Counter[tuple[int, int]] = Counter()
        for group, count in groups.items():
            shared.update(dict.fromkeys(combinations(group, 2), count))
        for pair, count in shared.items():
            first, second = (self._fragments[student][number] for student in pair)
            if 2 * len(set(first).intersection(second)) >= MIN_SIMILARITY * (len(first) + len(second)):
                yield pair, count

    def _find_identical_modules(self) -> Iterator[tuple[tuple[int, int], list[str]]]:
        """Yield pairs with an identical module, whose fragments may be too common to be evidence."""
        size = len(self._grades) or 1
        for module in {exercise.module for exercise in self._exercises.values()}:
            numbers = [number for number, exercise in self._exercises.items() if exercise.module == module]
            students_by_module, versions = defaultdict(list), Counter[tuple[str, bytes]]()
            for student, code in self._fragments.items():
                functions = tuple((number, code[number].tobytes()) for number in numbers if code[number])
                versions.update(functions)
                if sum(len(code[number]) for number in numbers) >= MIN_MODULE_FRAGMENTS:
                    students_by_module[functions].append(student)
            for functions, (first, *others) in students_by_module.items():
                # The expected count of this module if students chose each function independently.
                expected = size * math.prod((versions[key] - len(others) - 1) / size for key in functions)
                is_chance = size * min(expected, 1) ** len(others) > MAX_CHANCE
                is_taught = first != MODEL and len(others) >= max(MAX_OWNERS, size // 2)
                if not (is_chance or is_taught):
                    yield from (((first, other), [number for number, _ in functions]) for other in others)

    def _hash_fragments(self, code: StudentCode) -> Fragments:
        return {
            number: array("q", sorted({f for part in parts for f in part.fragments} - self.stub_fragments))
            for number, parts in tokenize_exercises(code, self._rubric).items()
        }
