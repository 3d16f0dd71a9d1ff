"""The scoring stage: applies the rubric, the marks and the late policy to the stored results."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from autograder.course import Course
from autograder.errors import UsageError
from autograder.gradebook.copies import CopyDetector, Match, flag_matches
from autograder.gradebook.grade import Grade, ResultSummary, get_possible_points, summarize_results
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.results import StoredResults
from autograder.gradebook.student_code import read_code
from autograder.store.schemas import ClassList, ExerciseResult
from selfcheck.rubric import Rubric

type ResultsVisitor = Callable[[Grade, dict[str, ExerciseResult], Rubric], None]


class ClassScores:
    """The constructor fills in `gradebook.grades` and flags copies. `visit` gets each loaded record."""

    def __init__(
        self,
        output_directory: Path,
        class_list: ClassList,
        course: Course,
        gradebook: Gradebook,
        visit: ResultsVisitor | None = None,
    ) -> None:
        gradebook.enrol_submissions(class_list.submissions)
        self._gradebook, self._rubric = gradebook, course.rubric
        self._possible = get_possible_points(course.rubric)
        self.grades = {grade.submission.student: grade for grade in gradebook.grades}
        self._summaries: dict[str, ResultSummary] = {}
        stored_results = StoredResults(output_directory, class_list)
        for student, grade in self.grades.items():
            rubric, results = stored_results.load_results(grade.submission)
            self._summaries[student] = summarize_results(rubric, results)
            grade.score_results(rubric, self._summaries[student], self._possible)
            if visit:
                visit(grade, results, rubric)
        self.notices = stored_results.notices + gradebook.logged.list_notices(set(self.grades))
        self.detector: CopyDetector | None = None
        self.matches = self._find_matches(output_directory, class_list, course)
        self._matches_by_student: dict[str, list[Match]] = defaultdict(list)
        for match in self.matches:
            for grade in match.grades:
                self._matches_by_student[grade.submission.student].append(match)
        for grade in gradebook.grades:
            self._flag_copies(grade)

    def rescore_students(self, students: Iterable[str]) -> list[Grade]:
        """Apply the current logged marks to `students`, and return the grades that may have changed."""
        grades = [self.grades[student] for student in students if student in self.grades]
        rivals = [rival for grade in grades for rival in self._gradebook.enrolment.list_rivals(grade)]
        grades = list({grade.submission.student: grade for grade in grades + rivals}.values())
        self._gradebook.reset_grades(grades)
        for grade in grades:
            grade.score_results(self._rubric, self._summaries[grade.submission.student], self._possible)
            self._flag_copies(grade)
        return grades

    def _find_matches(self, output_directory: Path, class_list: ClassList, course: Course) -> list[Match]:
        try:
            self.detector = CopyDetector(course)
        except (OSError, SyntaxError, UsageError) as error:
            self.notices.append(f"There was no search for copies, which needs the model answers: {error}")
            return []
        for grade in self.grades.values():
            if (code := read_code(output_directory, class_list, grade.submission)).files:
                self.detector.add_code(grade, code)
        return self.detector.find_matches(self._gradebook.enrolment.are_partners)

    def _flag_copies(self, grade: Grade) -> None:
        if matches := self._matches_by_student.get(grade.submission.student):
            flag_matches(grade, [m for m in matches if not m.is_dismissed(self._gradebook.logged.log)])
