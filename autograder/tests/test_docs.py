"""Runs the manual's commands in order on a synthetic Canvas class, and checks its links."""

import csv
import re
import shlex

import pytest

from autograder.files.writing import write_zip
from autograder.tests.support import ROOT, make_som_files, run_grade

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_instructor_guide_commands_succeed(tmp_path):
    uploads = {
        "leeann_11_901_work.ipynb": b"{}",
        "roebo_LATE_12_902_som_tutorial-1.py": make_som_files()["som_tutorial.py"].encode(),
    }
    write_zip(tmp_path / "submissions.zip", uploads)
    sheet = 'Student,ID,Section,Clustering (77)\nPoints Possible,,,20\n"Lee, Ann",11,A,\n'
    sheet += '"Roe, Bo",12,A,\n"Poe, Cy",13,A,\n'
    (tmp_path / "canvas.csv").write_text(sheet)
    guide = (ROOT / "docs/instructor.md").read_text(encoding="utf-8")
    directory = tmp_path
    for language, text in re.findall(r"```(\w+)\n(.*?)\n```", guide, re.DOTALL):
        if language == "csv":
            (directory / "results/overrides.csv").write_text(text)
        for program, arguments in re.findall(r"(?m)^(?:\$ )?(grade|cd) ([^#\n]*)", text):
            if program == "cd":
                directory /= arguments.strip()
            elif language == "sh":
                run_grade(*shlex.split(arguments), cwd=directory)
    with (tmp_path / "my-course/results/upload.csv").open(encoding="utf-8-sig", newline="") as upload:
        assert [row[-1] for row in csv.reader(upload)][2:] == ["17", "5"]
    assert (tmp_path / "handout.zip").exists() and (tmp_path / "autograder.zip").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_link_targets_exist(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
