"""Detection of the students in a download, for each platform. All names and submissions are synthetic."""

import io
import json
import os
import zipfile
from datetime import UTC, datetime

import pytest

from autograder.course import load_course
from autograder.errors import UsageError
from autograder.intake import collect_uploads

RUBRIC = load_course().rubric


def create_module(return_value="", module="assignment4", count=None):
    """Return the source of `module` with the first `count` functions implemented and the others as stubs."""
    functions = RUBRIC.modules[module]
    implemented = functions[:count]
    bodies = [
        f"return {return_value!r}" if name in implemented else 'raise NotImplementedError("to do")'
        for name in functions
    ]
    return "".join(
        f'def {name}(\n    x: int,\n) -> str:\n    """Do this:\n\n    return it.\n    """\n    {body}\n\n\n'
        for name, body in zip(functions, bodies, strict=True)
    )


A4, STUB, GNG = create_module(), create_module(count=0), create_module(module="gng")


def create_zip(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def write_files(directory, files):
    directory.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return directory


def collect_by_student(tmp_path, source, **options):
    return {
        upload.student: upload for upload in collect_uploads(source, tmp_path / "staging", RUBRIC, **options)
    }


def get_flags(submission):
    """Return the flags of `submission`, except those about missing modules."""
    return [flag for flag in submission.flags if not flag.endswith(".py was found.")]


def create_notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]})


def read_staged_files(tmp_path, submission):
    directory = tmp_path / "staging" / submission.slug
    return {
        path.relative_to(directory).as_posix(): path.read_bytes()
        for path in directory.rglob("*")
        if path.is_file()
    }


@pytest.fixture(params=["directory", "zip"])
def download(request, tmp_path):
    """Return a function that collects files from a directory or a zip, depending on the parameter."""

    def collect_files(files, name="given"):
        if request.param == "directory":
            return collect_by_student(tmp_path, write_files(tmp_path / name, files))
        return collect_by_student(
            tmp_path, write_files(tmp_path, {f"{name}.zip": create_zip(files)}) / f"{name}.zip"
        )

    return collect_files


TWO_STUDENTS = {"ann/assignment4.py": A4, "bob/assignment4.py": A4}
LAYOUTS = {
    "directories": (TWO_STUDENTS, "ann bob"),
    "mixed": ({"ann/a4.py": A4, "bob.zip": create_zip({"a4.py": A4}), "cy.py": A4}, "ann bob cy"),
    "plain files": ({"ann.py": A4, "bob.py.txt": A4, "1234.py": A4}, "1234 ann bob"),
    "plain files, one empty": ({"ann.py": A4, "bob.py": ""}, "ann bob"),
    "unusable uploads": (
        TWO_STUDENTS | {"cy.ipynb": "{}", "di.pdf": "", "ed/x.pdf": "", "ann.pdf": ""},
        "ann bob cy di ed",
    ),
    "names like words": ({"My.py": A4, "Som.py": A4, "Ann.py": A4, "Data.py": A4}, "Ann Data My Som"),
    "a module each": ({"My.py": A4, "Ann.py": GNG}, "Ann My"),
    "single, a file a part": ({"p4.py": A4, "p6.py": GNG}, "given"),
    "saved from emails": (
        dict.fromkeys(["submission.zip", "submission (1).zip"], create_zip({"a4.py": A4})),
        "submission submission (1)",
    ),
    "numbers": ({"1/a4.py": A4, "2/a4.py": A4}, "1 2"),
    "one id for all": ({"lee_ann_hw_4/a4.py": A4, "roe_bo_hw_4/a4.py": A4}, "lee_ann_hw_4 roe_bo_hw_4"),
    "wrapped, named like Canvas": ({"cs1_2027_12_all.zip": create_zip(TWO_STUDENTS)}, "ann bob"),
    "wrapped, named like ILIAS": ({"intro_ml_hw_4/ann.py": A4, "intro_ml_hw_4/bob.py": A4}, "ann bob"),
    "single, in src": ({"src/a4.py": A4}, "given"),
    "single, in code": ({"Code/a4.py": A4}, "given"),
    "single, with a numbered script": ({"a4.py": A4, "run_10_200_best.py": A4}, "given"),
    "wrapped": ({f"week 4/marking/{name}": A4 for name in TWO_STUDENTS} | {"__MACOSX/._x": ""}, "ann bob"),
    "wrapped in a zip": (
        {"a.zip": create_zip(TWO_STUDENTS), "roster.csv": "", "instructions.pdf": ""},
        "ann bob",
    ),
    "unzipped next to its zip": (
        {"a.zip": create_zip(TWO_STUDENTS)} | {f"a/{name}": A4 for name in TWO_STUDENTS},
        "ann bob",
    ),
    "unowned files": (
        TWO_STUDENTS | {"notes.txt": "", "assignment4.py": STUB, "helper.py": "", ".DS_Store": ""},
        "ann bob",
    ),
    "unowned modules": (TWO_STUDENTS | {"assignment4.py": A4, "gng.py": GNG}, "ann bob given"),
    "class of one": ({"ann/assignment4.py": A4}, "ann"),
    "class of one, unowned stub": ({"ann/assignment4.py": A4, "assignment4.py": STUB}, "ann"),
    "class of one, nested": ({"ann/tweets/a4.py": A4, "ann/pics/gng.png": ""}, "ann"),
    "class of one, wrapped": ({"submissions/ann/a4.py": A4}, "ann"),
    "class of one, with versions": ({"ann/v1/a4.py": A4, "ann/v2/a4.py": A4}, "ann"),
    "class of one file": ({"ann.py": A4}, "ann"),
    "unlikely names": ({"first/a4.py": A4, "second/a4.py": A4}, "first second"),
    "directory and zip": ({"ann/a4.py": A4, "ann.zip": create_zip({"a4.py": A4})}, "ann ann.zip"),
    "single": ({"assignment4.py": A4, "gng.py": GNG, "old/assignment4.py": A4, "corpus.zip": "?"}, "given"),
    "single, renamed": ({"a4_final.py": A4, "Assignment4 (1).py": A4}, "given"),
    "single, signed": ({"ann_a4.py": A4, "ann_gng.py": GNG}, "given"),
    "single, dated": ({"a4_2025_03_final.py": A4}, "given"),
    "single, in parts": ({"part4/assignment4.py": A4, "part6/gng.py": GNG}, "given"),
    "single, with a package": ({"assignment4.py": "from mine.impl import *", "mine/impl.py": A4}, "given"),
    "single, a notebook": ({"assignment4.ipynb": "{}", "pics/a.png": ""}, "given"),
    "single, a handout": ({"a4.py": A4, "tests/test_a.py": "", ".git/HEAD": "", "mine/a4.py": A4}, "given"),
}


@pytest.mark.parametrize(("files", "students"), LAYOUTS.values(), ids=LAYOUTS)
def test_layout_determines_students(download, files, students):
    assert " ".join(download(files)) == students


@pytest.mark.parametrize(
    ("files", "student_count", "expected_flag"),
    [
        (["x-ann-a4.py", "x-ann-gng.py", "x-bo-a4.py", "x-bo-gng.py"], 4, "may lie in several"),
        (["people/a4.py", "gas/gng.py"], 2, "may lie in several"),
        (["a4_old.py", "a4_final.py"], 2, "versions of one student's file"),
        (["ann_a4.py", "bob_gng.py"], 1, "graded as one student's files"),
        (["a4.py", "ann_a4.py", "bob_a4.py"], 1, "More than one file could be"),
    ],
)
def test_possible_split_or_merged_upload_is_flagged(download, files, student_count, expected_flag):
    uploads = download(
        {name: create_module(name, "gng" if "gng" in name else "assignment4") for name in files}
    )
    assert [expected_flag in " ".join(upload.flags) for upload in uploads.values()] == [True] * student_count


@pytest.mark.parametrize(
    ("attempts", "others"),
    [
        (["ann attempt 1", "ann attempt 2"], []),
        (["4711_v1", "4711_v2"], ["4712_v1"]),
        (["ann_2027-01-14", "ann_2027-01-16"], ["bo_2027-01-14"]),
        (["ann", "ann (1)"], ["bo"]),
        ([], ["student-1", "student-2", "ann"]),
        ([], ["team 1", "team 2"]),
        ([], ["jlee1", "jlee2", "broe1"]),
        ([], [f"hw4 group {number}" for number in range(10)]),
    ],
)
def test_labels_differing_only_in_numbers_are_flagged(download, attempts, others):
    uploads = download({f"{name}/a4.py": A4 for name in attempts + others})
    assert len(uploads) == len(attempts + others)
    assert [name for name, upload in uploads.items() if "attempts" in " ".join(upload.flags)] == attempts


def test_numbered_label_is_flagged_against_known_submissions(tmp_path):
    source = write_files(tmp_path / "given", {"ann try 1/a4.py": A4, "ann try 2/a4.py": A4})
    known = list(collect_by_student(tmp_path, source / "ann try 1").values())
    assert (
        "attempts"
        in get_flags(collect_by_student(tmp_path, source / "ann try 2", known=known)["ann try 2"])[0]
    )


def test_known_student_keeps_label_with_any_subdirectory_name(tmp_path):
    source = write_files(tmp_path / "given", {"ann/mine/a4.py": A4, "bob/answers.py": A4})
    known = list(collect_by_student(tmp_path, source).values())
    assert [list(collect_by_student(tmp_path, source / name, known=known)) for name in ("ann", "bob")] == [
        ["ann"],
        ["bob"],
    ]


def test_one_file_and_forced_single(tmp_path):
    source = write_files(tmp_path / "given", TWO_STUDENTS)
    assert collect_by_student(tmp_path, source / "ann/assignment4.py")["assignment4"].modules == {
        "assignment4": "assignment4.py"
    }
    assert list(collect_by_student(tmp_path, source, is_single=True)) == ["given"]
    assert (
        "no usable file"
        in collect_by_student(tmp_path, write_files(tmp_path / "empty", {}), is_single=True)["empty"].flags[0]
    )


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "No such file"), ("bad.zip", "corrupt"), ("bare", "contains no submission")],
)
def test_unusable_source(tmp_path, name, cause):
    write_files(tmp_path, {"bad.zip": "not a zip", "bare/notes.txt": ""})
    with pytest.raises(UsageError, match=cause):
        collect_by_student(tmp_path, tmp_path / name)


def test_output_directory_inside_source_is_ignored_and_inputs_are_unchanged(tmp_path):
    source = write_files(tmp_path / "given", TWO_STUDENTS | {"marks/run/old/a4.py": A4})
    for _ in range(2):
        uploads = collect_uploads(
            source, source / "marks/run/staging", RUBRIC, ignored_directory=source / "marks/run"
        )
        assert [upload.student for upload in uploads] == ["ann", "bob"]
    assert [path.read_text() for path in (source / "ann").iterdir()] == [A4]


def test_student_names_are_preserved(download):
    students = ["=1+1", "Ann B. Lee", "José 李", "ann", "ANN"]
    assert list(download({f"{name}/a4.py": A4 for name in students})) == sorted(students)


def test_undecodable_names_become_distinct_text(tmp_path):
    files = {os.fsdecode(name): A4 for name in [b"z\xe9/\xff.py", b"z\xe8/a4.py"]}
    uploads = collect_by_student(tmp_path, write_files(tmp_path / "given", files))
    assert list(uploads) == ["z\\udce8", "z\\udce9"]
    assert "udcff.py" in uploads["z\\udce9"].model_dump_json()


def test_canvas(download, tmp_path):
    uploads = download(
        {
            "leeann_11_900_assignment4.py": create_module("old"),
            "leeann_11_1000_assignment4-1.py": create_module("new", count=3)
            + "import util; open('list-1.txt')",
            "leeann_11_901_util.py": "old",
            "leeann_11_1001_util-1.py": "new",
            "leeann_11_1002_list-1.txt": "the",
            "leeann_LATE_12_903_work.zip": create_zip({"a/a4.py": create_module("old")}),
            "leeann_LATE_12_904_work-1.zip": create_zip({"b/a4.py": create_module("new")}),
            "müllerjo_13_text.html": "<p>see my repository</p>",
            "LATE_anon_x7Kq2_905_a4_12_34_final.py": A4,
        }
    )
    assert [
        (name, upload.people[0].platform_id, upload.marked_late, upload.modules)
        for name, upload in uploads.items()
    ] == [
        ("anon", "x7Kq2", True, {"assignment4": "a4_12_34_final.py"}),
        ("leeann (11)", "11", False, {"assignment4": "assignment4-1.py"}),
        ("leeann (12)", "12", True, {"assignment4": "work-1.zip/b/a4.py"}),
        ("müllerjo", "13", False, {}),
    ]
    assert [name for name, upload in uploads.items() if get_flags(upload)] == ["müllerjo"]
    files = read_staged_files(tmp_path, uploads["leeann (11)"])
    assert (files["util.py"], files["list-1.txt"]) == (b"new", b"the")
    assert {(upload.platform, upload.submitted_at) for upload in uploads.values()} == {("canvas", None)}


def test_canvas_resubmission_without_work_is_flagged(download):
    upload = download({"ann_1_5_a4.py": A4, "ann_1_6_a4-1.py": STUB})["ann"]
    assert get_flags(upload) == [
        "a4.py was graded, because the newer upload of assignment4.py holds no work."
    ]


@pytest.mark.parametrize("separator", ["/", "_/", "_"])
def test_moodle(download, separator):
    uploads = download(
        {
            f"Ann Lee_7_assignsubmission_file{separator}assignment4.py": A4,
            f"Ann Lee_7_assignsubmission_file{separator}gng.py": GNG,
            f"Ann Lee_7_assignsubmission_onlinetext{separator}onlinetext.html": "",
            f"Ann Lee_8_assignsubmission_file{separator}w.zip": create_zip({"a4.py": A4}),
            f"Participant_9_assignsubmission_file{separator}gng.py": GNG,
        }
    )
    assert {
        name: (upload.platform, upload.people[0].platform_id, upload.modules)
        for name, upload in uploads.items()
    } == {
        "Ann Lee (7)": ("moodle", "7", {"assignment4": "assignment4.py", "gng": "gng.py"}),
        "Ann Lee (8)": ("moodle", "8", {"assignment4": "w.zip/a4.py"}),
        "Participant": ("moodle", "9", {"gng": "gng.py"}),
    }


METADATA = """---
submission_1:
  :submitters:
  - :name: Ann Lee
    :sid: 007
    :email: ann@example.org
  - {":name": Bob Ray, ":sid": , ":email": bob@example.org}
  :created_at: &1 2019-09-04 21:03:57.297916000 Z
  :results: !ruby/hash:Thing {score: 1}
submission_2:
  :submitters: &2 [{":name": Cy, ":sid": "3"}]
  :created_at: 2019-09-05 10:00:00.000000000 -07:00
submission_3:
  :submitters: *2
  :created_at: *1
submission_4:
  :submitters: [{":name": Di}]
  :created_at: 2019-09-05 10:00:00
"""


def test_gradescope(download):
    files = {f"submission_{number}/a4.py": A4 for number in (1, 2, 3)} | {"submission_metadata.yml": METADATA}
    uploads = download({f"assignment_5_export/{name}": data for name, data in files.items()})
    assert {name: upload.submitted_at for name, upload in uploads.items()} == {
        "Ann Lee & Bob Ray": datetime(2019, 9, 4, 21, 3, 57, 297916, UTC),
        "Cy": datetime(2019, 9, 5, 17, tzinfo=UTC),
        "Di": None,
    }
    people = uploads["Ann Lee & Bob Ray"].people
    assert [(person.student_id, person.email) for person in people] == [
        ("007", "ann@example.org"),
        ("", "bob@example.org"),
    ]
    assert "no such folder" in uploads["Di"].flags[-1]


@pytest.mark.parametrize(
    "metadata", ["", "a: [", "- 1", "submission_1: 5", "a: {':submitters': [{':name': []}]}"]
)
def test_invalid_gradescope_metadata_raises_usage_error(download, metadata):
    with pytest.raises(UsageError, match="submission_metadata.yml cannot be used"):
        download({"submission_1/a4.py": A4, "submission_metadata.yml": metadata})


def test_git_clones(download):
    users = ["ann-lee", "ann-ray"]
    files = {f"hw-4-{user}/{name}": A4 for user in users for name in [".git/HEAD", "assignment4.py"]}
    uploads = download(files, "hw-4-submissions")
    assert [(name, upload.platform, upload.people[0].platform_id) for name, upload in uploads.items()] == [
        (f"hw-4-{user}", "git", user) for user in users
    ]


@pytest.mark.parametrize(("directory", "users"), [("hw-4-submissions", ["lee"]), ("clones", ["lee", "roe"])])
def test_single_clone_keeps_its_user_name(tmp_path, directory, users):
    files = {f"hw-4-{user}/{name}": A4 for user in users for name in [".git/HEAD", "assignment4.py"]}
    (upload,) = collect_by_student(tmp_path, write_files(tmp_path / directory, files) / "hw-4-lee").values()
    assert (upload.student, upload.platform, upload.people[0].platform_id) == ("hw-4-lee", "git", "lee")
