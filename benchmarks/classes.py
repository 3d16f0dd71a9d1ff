"""Benchmarks class grading: against Otter-Grader and plain pytest, by core count, and by class size."""

import ast
import itertools
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder.authoring.audit.example_class import generate_class
from autograder.authoring.course_validation import validate_course
from autograder.authoring.handout import build_handout_files
from autograder.course import Course, load_course
from autograder.files.writing import write_directory, write_zip
from autograder.store.storage import load_class, load_record
from benchmarks.measure import GRADE, PYTEST, Cost, measure_command, print_row
from benchmarks.rival_checks import list_checks
from selfcheck.execution.runtime_patches import ENVIRONMENT
from selfcheck.mistakes import MISTAKES_FILE

WORKERS, COURSE = 2, load_course()
MODEL_LOADER = f"""from pathlib import Path
from autograder.course import load_model

def model_answers(module):
    return load_model(Path({str(COURSE.root)!r}), module)
"""


def compare_graders(directory: Path, seed: int, size: int = 24) -> None:
    modules = COURSE.rubric.modules
    write_directory(directory / "class", generate_unique_class(COURSE, size, seed))
    validate_course(COURSE, WORKERS)  # a one-time cost per course, excluded from the timing

    def measure_ours() -> Cost:
        shutil.rmtree(directory / "out", ignore_errors=True)
        cost = measure_command(*GRADE, "run", "class", "--out", "out", "--jobs", WORKERS, cwd=directory)
        print_row(f"grade run, {size} students, {WORKERS} workers", cost)
        return cost

    students = sorted(shutil.copytree(directory / "class", directory / "rivals").iterdir())
    shared = {name: data for name, data in build_handout_files(COURSE).items() if name[:-3] not in modules}
    for path in COURSE.get_checks_directory(hidden=True).glob("*.py"):
        shared[f"grading/hidden/{path.name}"] = path.read_bytes()
    shared |= {"grading/__init__.py": b"", "grading/model.py": MODEL_LOADER.encode()}
    for student in students:
        write_directory(student, shared)
        (student / "submission.py").write_text(f"DIRECTORY = {str(student)!r}\n")
    otter = [sys.executable, "-m", "otter", "run", "-a", _build_otter_zip(directory / "otter")]
    os.environ.update(ENVIRONMENT)  # one thread each, as our workers have
    rivals: dict[str, Callable[[Path], Cost]] = {
        "Otter-Grader": lambda s: measure_command(*otter, "-o", s, s / "submission.py"),
        "a pytest process each": lambda s: measure_command(*PYTEST, "tests", "grading", cwd=s, may_fail=True),
    }
    before = measure_ours()
    for name, grade_student in rivals.items():
        start = time.perf_counter()
        with ThreadPoolExecutor(WORKERS) as pool:
            peak = max(cost.megabytes for cost in pool.map(grade_student, students))
        seconds = time.perf_counter() - start
        after = measure_ours()  # a machine's speed drifts, so our time is the mean of the runs on both sides
        speedup, before = 2 * seconds / (before.seconds + after.seconds), after
        print_row(name, Cost(seconds, peak * WORKERS), f"ours is {speedup:.1f}x as fast")
    baseline = measure_command(sys.executable, "-m", "benchmarks.rival_checks", WORKERS, *students)
    note = f"{baseline.seconds / before.seconds:.0%} of our time"
    print_row("the checks and the students' code alone", baseline, note)
    _compare_verdicts(directory)


def _build_otter_zip(directory: Path) -> Path:
    """Build Otter's zip in `directory`: a test file per exercise, with a one-point case per check."""
    (directory / "tests").mkdir(parents=True)
    for number in COURSE.rubric.assigned:
        lines = ["from otter.test_files import test_case", "OK_FORMAT = False", f"name = 'q{number}'"]
        for file, check in list_checks(number):
            lines += [
                f"@test_case(points=1)\ndef test_{len(lines)}(DIRECTORY):",
                "    from benchmarks.rival_checks import run_check",
                f"    run_check(DIRECTORY, {number!r}, {file!r}, {check!r})",
            ]
        (directory / "tests" / f"q{number}.py").write_text("\n".join(lines))
    measure_command(sys.executable, "-m", "otter", "generate", cwd=directory)
    return directory / "autograder.zip"


def _compare_verdicts(directory: Path) -> None:
    for submission in load_class(directory / "out").submissions:
        record = load_record(directory / "out", submission)
        assert record
        checks = [((n, c.name, c.hidden), c) for n, result in record.exercises.items() for c in result.checks]
        # Under Otter, nothing limits the memory.
        failed = {key for key, check in checks if check.failure and check.failure.kind != "memory"}
        ours = len({key for key, _ in checks} - failed)
        tests = json.loads((directory / "rivals" / submission.student / "results.json").read_bytes())["tests"]
        if abs(ours - (theirs := sum(test.get("score", 0) for test in tests))) > 0.5:
            print(f"  {submission.student} passes {ours} checks here and {theirs:g} under Otter")


def measure_cores(directory: Path, seed: int, size: int = 24) -> None:
    write_zip(directory / "class.zip", generate_unique_class(COURSE, size, seed))
    command = [*GRADE, "run", directory / "class.zip"]
    serial, parallel = (
        measure_command(*command, "--out", directory / str(n), "--jobs", n, cores=n) for n in (1, 2)
    )
    print_row(f"grade run, {size} students, one core", serial)
    print_row("two cores", parallel, f"{serial.seconds / parallel.seconds:.2f}x")


def measure_class_size(directory: Path, seed: int, scale: int, parts: str) -> None:
    size, course = 100 * scale, load_course(parts=[int(part) for part in parts.split(",")])
    course_copy = directory / "course"
    shutil.copytree(COURSE.root, course_copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    write_directory(directory / "class", generate_unique_class(course, size, seed))
    command = [*GRADE, "run", "class", "--parts", parts, "--course", course_copy]
    first = measure_command(*command, cwd=directory)
    print_row(f"grade run, {size:,} students, parts {parts}", first)

    def measure_rerun(label: str, edited: Iterable[Path]) -> None:
        for file in edited:
            file.write_text(f"{file.read_text(encoding='utf-8')}\nEDITED = True\n", encoding="utf-8")
        cost = measure_command(*command, cwd=directory)
        print_row(label, cost, f"{cost.seconds / first.seconds:.0%} of the first run")

    measure_rerun("the same again, with nothing changed", [])
    for number in course.rubric.assigned.keys() & {"4.2", "4.3", "5.4"}:  # the slowest, and two typical ones
        check_files = course_copy.glob(f"tests/test_{number.replace('.', '_')}_*")
        measure_rerun(f"after a change to the checks of {number}", check_files)
    measure_rerun("after everyone resubmits som_tutorial.py", directory.glob("class/*/som_tutorial.py"))
    cost = measure_command(*GRADE, "report", "results", cwd=directory)
    print_row("grade report: the pages and the search for copies", cost)


def generate_unique_class(course: Course, size: int, seed: int) -> dict[str, bytes]:
    """Return a class in which every graded function is unique, so that no grader gains from caching."""
    files, counter = generate_class(course, size, seed), itertools.count()
    graded = {exercise.function for exercise in course.rubric.assigned.values()}
    for name, source in files.items():
        module = ast.parse(source)
        for node in module.body:
            if isinstance(node, ast.FunctionDef) and node.name in graded:
                statement = ast.parse(f"attempt = {next(counter)}").body[0]
                node.body.insert(bool(ast.get_docstring(node)), statement)
        files[name] = ast.unparse(module).encode()
    return files


def measure_commands(directory: Path) -> None:
    commands = ["--help", "new small", "new copy --bundled", "handout handout", "gradescope a.zip", "demo"]
    for command in commands:
        print_row(f"grade {command}", measure_command(*GRADE, *command.split(), cwd=directory))
    (directory / "copy" / MISTAKES_FILE).unlink()
    print_row(
        "grade reference, from nothing", measure_command(*GRADE, "reference", "--course", directory / "copy")
    )
