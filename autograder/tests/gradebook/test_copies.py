"""Copy detection flags copied code, and not common code."""

import ast
import re
from collections import defaultdict

import pytest

from autograder.authoring.audit.example_class import generate_edge_cases
from autograder.authoring.audit.samples import read_catalogue
from autograder.course.stubs import generate_stub
from autograder.gradebook.copies import CopyDetector, flag_matches
from autograder.gradebook.grade import Grade
from autograder.gradebook.student_code import StudentCode
from autograder.store.submission import Submission
from autograder.tests.gradebook_support import get_attention, read_outcomes, run_report, run_unconfined
from autograder.tests.support import COURSE, read_model_source, write_class


@pytest.fixture(scope="module")
def submissions():
    """Complete submissions, no two of which use the same correct sample solution."""
    correct_solutions = defaultdict(list)
    for sample in read_catalogue(COURSE):
        correct_solutions[sample.exercise] += [sample.code] * (sample.kind == "right")
    students = [defaultdict(str) for _ in range(max(map(len, correct_solutions.values())))]
    for number, exercise in COURSE.rubric.assigned.items():
        for files, code in zip(students, correct_solutions[number], strict=False):
            files[f"{exercise.module}.py"] += f"{code}\n"
    return {f"s{index}": dict(files) for index, files in enumerate(students)}


def get_flags(students):
    detector, grades = CopyDetector(COURSE), [Grade(Submission(student=name)) for name in students]
    for grade in grades:
        detector.add_code(grade, StudentCode(students[grade.name]))
    matches = detector.find_matches(lambda *_: False)
    for grade in grades:
        flag_matches(grade, [match for match in matches if any(other is grade for other in match.grades)])
    return {grade.name: " ".join(grade.attention) for grade in grades if grade.attention}


def test_only_the_model_answers_are_flagged_in_the_example_class():
    students = defaultdict(dict)
    for path, code in generate_edge_cases(COURSE).items():
        name, file = path.split("/")
        students[name][file] = code.decode()
    assert list(get_flags(students)) == ["all-correct"]


def obfuscate_source(source):
    """Return `source` with renamed variables, different layout and no comments."""
    tree = ast.parse(source)
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assigned = {node.id for node in nodes if isinstance(node.ctx, ast.Store)}
    for node in nodes:
        node.id += "_mine" * (node.id in assigned)
    return ast.unparse(tree)


def test_independent_work_blank_handouts_and_short_answers_are_not_flagged(submissions):
    blank = {f"{module}.py": generate_stub(module, COURSE) for module in COURSE.rubric.modules}
    short = {"som_tutorial.py": "def normalize(x):\n    return (x - x.mean(0)) / np.ptp(x, axis=0)"}
    assert get_flags(submissions | {"a": blank, "b": blank, "c": short, "d": short}) == {}


def test_obfuscated_copy_is_flagged_in_a_class_and_in_a_pair(submissions):
    padded = re.sub(
        r"(?m)^(def .*:)$", r"\1\n    print(1)", obfuscate_source(submissions["s2"]["assignment4.py"])
    )
    for others in (submissions, {"s2": submissions["s2"]}):
        flags = get_flags(others | {"copier": {"assignment4.py": padded + "\n!a syntax error"}})
        assert list(flags) == ["s2", "copier"] and "matches that of s2 in 4." in flags["copier"]


def test_shared_module_is_flagged_unless_most_of_the_class_has_it(submissions):
    shared = {"gng.py": submissions["s1"]["gng.py"]}
    assert len(get_flags(submissions | {f"ring{n}": shared for n in range(8)})) == 9
    assert get_flags(submissions | {f"taught{n}": shared for n in range(30)}) == {}


def test_model_answer_flag_is_absent_from_student_reports(tmp_path, graded):
    model = read_model_source("gng")
    write_class(tmp_path / "class", {"ann": {"gng.py": model}, "bob": {"gng.py": obfuscate_source(model)}})
    run_unconfined(tmp_path / "class", "--out", tmp_path / "out", "--parts", 6)
    assert read_outcomes(tmp_path / "out") == dict.fromkeys(["ann", "bob"], ("5", "flagged"))
    sheet = (tmp_path / "out/grades.csv").read_text()
    assert (sheet.count("matches the model answers"), sheet.count("# BEGIN SOLUTION")) == (2, 1)
    assert not any("model answers" in path.read_text() for path in tmp_path.glob("out/reports/*"))


CLASS_WITH_HELPERS = """
class Table:
    limit = 10
    def __init__(self, rows):
        self.rows, self.sums, self.lows, self.highs = rows, [], [], []
    def measure(self):
        for column in zip(*self.rows):
            self.sums.append(sum(column) / len(self.rows))
            self.lows.append(min(column[: self.limit]))
            self.highs.append(max(column[: self.limit]))
        return self
    def scale(self, row):
        return [(row[i] - self.sums[i]) / (self.highs[i] - self.lows[i] or 1) for i in range(len(self.sums))]

def normalize(counts):
    table = Table(counts).measure()
    if not table.rows or len(table.sums) != len(table.lows) or table.limit < len(table.highs) - 1:
        raise ValueError(table.rows, table.sums)
    return [table.scale(row) for row in table.rows]
"""


def test_renamed_attributes_methods_and_fields_hide_nothing():
    renamed = re.sub(r"\b(Table|limit|rows|sums|lows|highs|measure|scale)\b", r"my_\1", CLASS_WITH_HELPERS)
    flags = get_flags({"ann": {"som_tutorial.py": CLASS_WITH_HELPERS}, "bo": {"som_tutorial.py": renamed}})
    assert flags == {
        "ann": "The code matches that of bo in 5.1.",
        "bo": "The code matches that of ann in 5.1.",
    }


ENGLISH_HEADER = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)"
GERMAN_HEADER = (
    "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Bewertung änderbar,Zuletzt geändert"
)


@pytest.mark.parametrize(("header", "last_cells"), [(ENGLISH_HEADER, "-"), (GERMAN_HEADER, "Ja,-")])
def test_partners_are_flagged_only_against_other_teams(tmp_path, graded, header, last_cells):
    members = {11: ("Team 1", "Ann Lee"), 12: ("Team 1", "Bo Roe"), 13: ("Team 2", "Cy Poe")}
    directories = [
        f"{team}-{name}_{number}_assignsubmission_file" for number, (team, name) in members.items()
    ]
    write_class(tmp_path / "class", dict.fromkeys(directories, {"som_tutorial.py": CLASS_WITH_HELPERS}))
    rows = [
        f"Participant {n},{name},Submitted,{team},,5.00,{last_cells}" for n, (team, name) in members.items()
    ]
    (tmp_path / "sheet.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
    options = (
        "--out",
        tmp_path / "out",
        "--parts",
        5,
        "--roster",
        tmp_path / "sheet.csv",
        "--column",
        header.split(",")[4],
    )
    assert run_unconfined(tmp_path / "class", *options) == 0
    assert get_attention(tmp_path / "out", "Team 1-Ann Lee") == "The code matches that of Cy Poe in 5.1."
    assert run_report(tmp_path / "out", "--forget", "roster") == 0
    assert get_attention(tmp_path / "out", "Team 1-Ann Lee").endswith("matches that of Team 2-Cy Poe in 5.1.")


@pytest.mark.parametrize(("group_size", "status"), [(2, "graded"), (9, "flagged")])
def test_large_group_in_a_roster_is_not_a_team(tmp_path, graded, group_size, status):
    write_class(tmp_path / "class", dict.fromkeys(["s0", "s1"], {"som_tutorial.py": CLASS_WITH_HELPERS}))
    (tmp_path / "sheet.csv").write_text("Name,Group\n" + "".join(f"s{n},Monday\n" for n in range(group_size)))
    run_unconfined(
        tmp_path / "class", "--out", tmp_path / "out", "--parts", 5, "--roster", tmp_path / "sheet.csv"
    )
    assert read_outcomes(tmp_path / "out")["s0"][1] == status
