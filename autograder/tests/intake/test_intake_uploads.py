"""Intake of one upload: module selection, staged files and rejected files."""

import os
import random
import stat
import zipfile

import pytest

from autograder.intake import contents, writeups
from autograder.tests.intake.test_intake import (
    A4,
    GNG,
    RUBRIC,
    STUB,
    collect_by_student,
    create_module,
    create_notebook,
    create_zip,
    get_flags,
    read_staged_files,
    write_files,
)
from selfcheck.loading.notebooks import convert_notebook
from selfcheck.loading.outline import parse_outline

OTHER, STARTED = create_module("other"), create_module(count=2)


def collect_upload(tmp_path, files):
    """Return Ann's upload of `files`, and assert that Bob's upload in the same class is unaffected."""
    write_files(tmp_path / "given/ann", files)
    uploads = collect_by_student(tmp_path, write_files(tmp_path / "given", {"bob/assignment4.py": A4}))
    assert list(uploads) == ["ann", "bob"]
    assert (uploads["bob"].modules, get_flags(uploads["bob"])) == ({"assignment4": "assignment4.py"}, [])
    return uploads["ann"]


@pytest.mark.parametrize(
    ("files", "expected_file", "is_flagged"),
    [
        ({"A4.PY": A4}, "A4.PY", False),
        ({"assignment4.py.txt": A4}, "assignment4.py.txt", False),
        ({"assignment4.txt": A4}, "assignment4.txt", False),
        ({"x.py": b"\xef\xbb\xbf" + A4.replace("\n", "\r\n").encode()}, "x.py", False),
        ({"x.py": b"# caf\xe9\r" + A4.replace("\n", "\r").encode()}, "x.py", False),
        ({"x.py": "'''(\n" + A4, "assignment4.py": STUB}, "x.py", False),
        ({"assignment4.py": STUB}, "assignment4.py", False),
        ({"assignment4.py": STUB, "a4_final.py": STARTED}, "a4_final.py", False),
        ({"assignment4.py": STUB, "draft/x.py": A4}, "draft/x.py", False),
        ({"assignment4.py": A4, "a4_old.py": OTHER, "backup/assignment4.py": OTHER}, "assignment4.py", True),
        ({"assignment4.py": A4, "Assignment4 (1).py": A4}, "assignment4.py", False),
        ({"assignment4.py": A4, ".ipynb_checkpoints/a4.py": OTHER, "._a4.py": ""}, "assignment4.py", False),
        ({"a4.py": "import a4\n" + A4, "old/a4.py": "import a4\n" + OTHER}, "a4.py", True),
        ({"assignment4.py": "from impl import *", "impl.py": A4}, "assignment4.py", False),
        ({"assignment4.py": A4, "extra.py": "def normalize(x):\n    return x"}, "assignment4.py", False),
        ({"a.zip": create_zip({"b\\c.zip": create_zip({"./d//a4.py": A4})})}, "a.zip/b/c.zip/d/a4.py", False),
        ({"assignment4.py": A4, "a4_final.py": OTHER}, "assignment4.py", True),
        ({"assignment4.py": STARTED, "a4_final.py": A4}, "a4_final.py", True),
        ({"assignment4.py": STARTED, "old/a4.py": A4}, "old/a4.py", True),
        ({"Assignment4 (2).py": A4, "Assignment4 (10).py": OTHER}, "Assignment4 (10).py", True),
        ({"assignment4.py": ""}, "assignment4.py", True),
        ({"assignment4.py": A4, "x.ipynb": create_notebook(OTHER)}, "assignment4.py", True),
        ({"assignment4.py": A4, "x.ipynb": create_notebook("%pip install x", A4)}, "assignment4.py", False),
        ({"assignment4.py": A4, "a4.ipynb": create_notebook("from a4 import plot")}, "assignment4.py", False),
        ({"assignment4.py": A4, "x.ipynb": create_notebook(STUB), "report.pdf": ""}, "assignment4.py", False),
        ({"assignment4.py": STUB, "a4.ipynb": "{}"}, "assignment4.py", True),
    ],
)
def test_module_file_selection(tmp_path, files, expected_file, is_flagged):
    upload = collect_upload(tmp_path, files)
    assert (upload.modules, bool(get_flags(upload))) == ({"assignment4": expected_file}, is_flagged)
    if expected_file in files:
        assert (
            read_staged_files(tmp_path, upload)["assignment4.py"]
            == (tmp_path / "given/ann" / expected_file).read_bytes()
        )


def test_contents_take_precedence_over_file_names(tmp_path):
    assert collect_upload(tmp_path, {"gng.py": A4, "assignment4.py": GNG}).modules == {
        "assignment4": "gng.py",
        "gng": "assignment4.py",
    }


@pytest.mark.parametrize(
    ("body", "is_written"),
    [
        (" pass", False),
        ("\n    'Text.'\n    ...  # to do", False),
        ("\n    y = given(x)\n    raise NotImplementedError\n    return y", False),
        (" return x[1:]", True),
        ("\n\tprint(x)\n\t# raise NotImplementedError", True),
        ("\n    return x\n    raise NotImplementedError", True),
        ("\n    return 'text'", True),
        ("\n    if x:\n        raise NotImplementedError\n    print(x)", True),
    ],
)
def test_stub_detection(body, is_written):
    assert (
        bool(parse_outline(f"def plot(x):{body}\n\nprint(1)\n".encode(), ["plot"]).implemented) == is_written
    )


def test_helpers_and_data_are_staged_without_artifacts(tmp_path):
    included = ["util.py", "pkg/__init__.py", "pkg/deep/x.py", "data/stop.txt"]
    excluded = [
        ".git/config",
        "e/pyvenv.cfg",
        "e/lib/x.py",
        "__pycache__/x.pyc",
        "tests/t.py",
        "selfcheck/s.py",
    ]
    excluded += [
        "grading/rubric.toml",
        "report.md",
        "conftest.py",
        "plot.PNG",
        "r.pdf",
        "n.ipynb",
        "__MACOSX/x",
        "../unrelated.txt",
    ]
    files = dict.fromkeys(included + excluded, "x") | {"../words.txt": "x", "big.csv": bytes(2**20 + 1)}
    files |= {"a4.py": A4 + "open('words.txt'), open('big.csv')", "util.py": "import a4", "a4_old.py": OTHER}
    (tmp_path / "given/ann/src").mkdir(parents=True)
    upload = collect_upload(tmp_path, {f"src/{name}": data for name, data in files.items()})
    assert set(read_staged_files(tmp_path, upload)) == {*included, "assignment4.py", "a4.py", "words.txt"}
    assert [note.split()[0] for note in upload.notes if "left out" in note] == ["src/big.csv"]


def test_digest_depends_only_on_staged_files(tmp_path):
    files = {
        "ann/assignment4.py": A4,
        "bob.zip": create_zip({"x/a4.py": A4, "x/a.pdf": ""}),
        "cy/a4.py": OTHER,
    }
    uploads = collect_by_student(
        tmp_path, write_files(tmp_path / "given", files | {"di/a4.py": A4, "di/stop.txt": ""})
    )
    assert uploads["ann"].digest == uploads["bob"].digest
    assert len({upload.digest for upload in uploads.values()}) == 3


def test_links_and_pipes_are_not_followed(tmp_path):
    write_files(tmp_path, {"secret/gng.py": GNG})
    directory = write_files(tmp_path / "given/ann", {})
    (directory / "gng.py").symlink_to(tmp_path / "secret/gng.py")
    (directory / "more").symlink_to(tmp_path / "secret")
    os.mkfifo(directory / "pipe.py")
    link = zipfile.ZipInfo("words.txt")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    upload = collect_upload(tmp_path, {"w.zip": create_zip({link: "../secret/gng.py", "a4.py": A4})})
    assert list(read_staged_files(tmp_path, upload)) == ["assignment4.py"]
    assert "gng.py is a link or special file and was not read." in upload.flags


def create_nested_zip(depth):
    return create_zip({"in.zip": create_nested_zip(depth - 1)} if depth else {"a4.py": A4})


def create_encrypted_zip():
    data = bytearray(create_zip({"a4.py": A4}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


UNUSABLE = {
    "no usable file": {},
    "not a notebook": {"Untitled.ipynb": "{"},
    "holds essay.pdf": {"essay.pdf": ""},
    "only zip": {"w.tar.gz": ""},
    "corrupt": {"w.zip": create_zip({"a4.py": A4})[:-30]},
    "encrypted": {"w.zip": create_encrypted_zip()},
    "unusual method": {"w.zip": create_zip({"a4.py": A4}, zipfile.ZIP_BZIP2)},
    "../../x.py escapes": {"w.zip": create_zip({"a4.py": A4, "a/../../x.py": ""})},
    "/x.py escapes": {"w.zip": create_zip({"a4.py": A4, "/x.py": ""})},
    "C:/x.py escapes": {"w.zip": create_zip({"a4.py": A4, "C:\\x.py": ""})},
    "5 zips deep": {"w.zip": create_nested_zip(6)},
    "30 folders deep": {"w.zip": create_zip({"d/" * 5000 + "a4.py": A4})},
    "2 MB for code": {"w.zip": create_zip({"a4.py": bytes(3 * 2**20)})},
}


@pytest.mark.parametrize("cause", UNUSABLE)
def test_unusable_uploads_are_flagged_with_their_cause(tmp_path, cause):
    upload = collect_upload(tmp_path, UNUSABLE[cause])
    assert (upload.modules, read_staged_files(tmp_path, upload)) == ({}, {})
    assert cause in upload.flags[0]


def test_path_traversal_in_class_zip_affects_only_that_student(tmp_path):
    files = {"ann/a4.py": A4, "ann/../../x.py": "", "bob/a4.py": A4}
    uploads = collect_by_student(
        tmp_path, write_files(tmp_path, {"given.zip": create_zip(files)}) / "given.zip"
    )
    assert {name: bool(upload.modules) for name, upload in uploads.items()} == {"ann": False, "bob": True}


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("MAX_ZIP_INDEX_BYTES", "too many files"),
        ("MAX_INNER_ZIP_BYTES", "inside zips"),
        ("MAX_ENTRIES", "stopped"),
    ],
)
def test_exceeded_limit_is_flagged(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(contents, limit, 200)
    inner = create_zip({f"{number}/x/a4.py": A4 for number in range(300)})
    upload = collect_upload(tmp_path, {"w.zip": create_zip({"in.zip": inner})})
    assert (upload.modules, cause in upload.flags[0]) == ({}, True)


def test_venv_and_corpus_do_not_exhaust_entry_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "MAX_ENTRIES", 100)
    files = {
        f"{directory}{index}.{suffix}": ""
        for index in range(1100)
        for directory, suffix in [("lib/", "py"), ("c/", "txt")]
    }
    files |= {"pyvenv.cfg": "", "x/y/a4.py": A4, "x/y/stop.txt": "the"}
    upload = collect_upload(tmp_path, {"w.zip": create_zip(files)})
    assert (set(read_staged_files(tmp_path, upload)), get_flags(upload)) == (
        {"assignment4.py", "stop.txt"},
        [],
    )


def test_colliding_or_invalid_names_are_skipped(tmp_path):
    files = {"a4.py": A4, "assignment4.py/x.py": "", "é" * 200: "", "x": "", "x/y": ""}
    assert read_staged_files(tmp_path, collect_upload(tmp_path, {"w.zip": create_zip(files)})) == {
        "assignment4.py": A4.encode(),
        "x": b"",
    }


def test_each_corrupt_zip_yields_a_module_or_a_flag(tmp_path):
    generator, original = (
        random.Random(0),
        create_zip({"x/a4.py": A4, "x/in.zip": create_zip({"gng.py": GNG})}),
    )
    files = {}
    for number in range(400):
        corrupted = bytearray(original)
        for _ in range(3):
            corrupted[generator.randrange(len(original))] = generator.randrange(256)
        files[f"s{number}.zip"] = bytes(corrupted)
    uploads = collect_by_student(tmp_path, write_files(tmp_path / "given", files))
    assert sum(bool(upload.modules or upload.flags) for upload in uploads.values()) == 400


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_is_staged_as_utf_8(tmp_path, encoding):
    files = {"assignment4.py": "import util\n" + A4, "util.py": "word = 'café'"}
    upload = collect_upload(
        tmp_path, {name: f"\ufeff{text}".encode(encoding) for name, text in files.items()}
    )
    assert read_staged_files(tmp_path, upload) == {name: text.encode() for name, text in files.items()}
    assert get_flags(upload) == []


def test_missing_module_is_reported(tmp_path):
    upload = collect_upload(tmp_path, {"a4.py": A4, "gng.py": GNG})
    assert upload.describe_missing_modules(["som_tutorial"]) == ["No som_tutorial.py was found."]


def test_notebook_with_several_modules_takes_precedence_over_stubs(tmp_path):
    cells = create_notebook(STUB, "!ls", A4, GNG, "def normalize(x):\n    return x")
    stubs = {"assignment4.py": STUB, "som_tutorial.py": create_module(module="som_tutorial", count=0)}
    upload = collect_upload(tmp_path, stubs | {"Untitled3.ipynb": cells})
    assert (list(upload.modules.values()), upload.flags) == (["Untitled3.ipynb"] * 3, [])
    assert (
        list(read_staged_files(tmp_path, upload).values()) == [convert_notebook(cells.encode()).encode()] * 3
    )


@pytest.mark.parametrize(("body", "is_written"), [("raise NotImplementedError", False), ("return x", True)])
def test_outline_detects_class_exercise(body, is_written):
    source = (
        f"class Model:\n    def __init__(self):\n        self.k = 1\n    def fit(self, x):\n        {body}"
    )
    actual = parse_outline(source.encode(), ["Model"])
    assert (actual.defined, bool(actual.implemented)) == ({"Model"}, is_written)


def test_every_function_is_found():
    assert len(parse_outline(GNG.encode(), RUBRIC.modules["gng"]).implemented) == 5


def test_writeups_are_stored_separately_and_do_not_change_digest(tmp_path, monkeypatch):
    monkeypatch.setattr(writeups, "MAX_FILE_BYTES", 100)
    original_digest = collect_upload(tmp_path, {"a4.py": A4}).digest
    files = {"report.pdf": "%PDF", "x/Report.pdf": "2", "notes.md": "# k", "big.docx": "x" * 101}
    upload = collect_upload(
        tmp_path, files | {"p.html": '<script>"', "data/README.md": "", "grading/a.pdf": ""}
    )
    assert (upload.digest, list(read_staged_files(tmp_path, upload))) == (original_digest, ["assignment4.py"])
    assert upload.writeups == ["notes.md", "p.html", "report.pdf", "Report (3).pdf"]
    writeups_directory = tmp_path / "staging/ann.writeups"
    assert (writeups_directory / "report.pdf").read_text() == "%PDF"
    assert (
        "<iframe sandbox" in (page := (writeups_directory / "p.html").read_text()) and "<script" not in page
    )
    assert "big.docx was not kept" in upload.notes[0]
