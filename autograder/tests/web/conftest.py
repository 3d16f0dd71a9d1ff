"""A graded class of four, out of 4 points: exercises 5.1 and 5.3, and the manual item `essay`."""

import pytest

from autograder.tests.gradebook_support import run_unconfined
from autograder.tests.support import write_class, write_short_rubric
from autograder.tests.web.support import Marker, Server, make_code


@pytest.fixture
def add_uploads(tmp_path, graded):
    """Return a function that grades `students`, a mapping from names to files, into tmp_path/out."""
    rubric_file = write_short_rubric(tmp_path)
    manual = '\n[manual.essay]\npoints = 2\ndescription = "Why do we scale?"\n'
    rubric_file.write_text(rubric_file.read_text(encoding="utf-8") + manual, encoding="utf-8")

    def grade_uploads(students):
        download = write_class(tmp_path / "class", students)
        assert run_unconfined(download, "--out", tmp_path / "out", "--rubric", rubric_file) == 0
        return tmp_path / "out"

    return grade_uploads


@pytest.fixture
def output_directory(add_uploads):
    comments = {"Ann Lee": "wrong 5.1, by Ann Lee", "bob": "wrong 5.1", "cy": "wrong 5.1 too", "di": "right"}
    return add_uploads(
        {
            student: {"som_tutorial.py": make_code(comment), "essay.md": f"# By {student}\n\nIt is **fair**."}
            for student, comment in comments.items()
        }
    )


@pytest.fixture
def server(output_directory):
    return Server(output_directory)


@pytest.fixture
def jo(server):
    return Marker(server, "Jo")
