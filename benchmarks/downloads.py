"""Benchmarks `grade run` on each platform's download and sheet.

It uses the starter course of `grade new`, whose checks are cheap. All names are synthetic.
"""

import json
import subprocess
from collections.abc import Callable
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from autograder.authoring.audit.example_class import generate_class
from autograder.course import load_course
from autograder.files.writing import write_directory, write_zip
from benchmarks.measure import GRADE, measure_command, print_row

FILE = "scaling.py"
POLICY = ["--deadline", "2020-01-15", "--timezone", "UTC", "--late-penalty", "10%", "--no-scale"]
Formatter = Callable[[int, str], str]
# Per platform: the upload's path, the sheet's header and its row, from a student's number and name.
PLATFORMS: dict[str, tuple[Formatter, str, Formatter]] = {
    "Canvas": (
        lambda n, name: f"{name}_{n}_{n + 90_000}_{FILE}",
        "Student,ID,Section,HW (77)",
        lambda n, name: f"{name},{n},A,",
    ),
    "Moodle": (
        lambda n, name: f"Jo {name}_{n}_assignsubmission_file/{FILE}",
        "Identifier,Full name,Grade,Last modified (submission),Last modified (grade)",
        lambda n, name: f"Participant {n},Jo {name},,16 January 2020 9:00 AM,-",
    ),
    "Blackboard": (
        lambda _, name: f"HW_{name}_attempt_2020-01-14-10-00-00_{FILE}",
        "Last Name,Username,HW [Total Pts: 10 Score] |812",
        lambda _, name: f"{name},{name},",
    ),
    "Brightspace": (
        lambda n, name: f"{n}-77 - Jo {name} - Jan 15, 2020 905 PM/{FILE}",
        "OrgDefinedId,Last Name,First Name,HW Points Grade,End-of-Line Indicator",
        lambda n, name: f"#{n},{name},Jo,,#",
    ),
    "ILIAS": (
        lambda n, name: f"{name}_Jo_{name}_{n}/{FILE}",
        "Name,Login",
        lambda _, name: f"Jo {name},{name}",
    ),
    "Gradescope": (lambda n, _: f"submission_{n}/{FILE}", "Name,SID", lambda n, name: f"Jo {name},{n}"),
    "Git clones": (
        lambda _, name: f"hw-{name}/{FILE}",
        "identifier,github_username",
        lambda n, name: f"{n},{name}",
    ),
    "Notebooks": (lambda _, name: f"{name}/work.ipynb", "Name", lambda _, name: name),
}


def measure_platforms(directory: Path, seed: int, scale: int) -> None:
    measure_command(*GRADE, "new", directory / "course")
    size = 100 * scale
    names = ["".join(letters) + "ova" for letters in product(ascii_lowercase, repeat=3)]
    answers = generate_class(load_course(directory / "course"), size, seed).values()
    students = list(zip(range(1001, 1001 + size), names, answers, strict=False))
    for title, (format_path, header, format_row) in PLATFORMS.items():
        files = {format_path(n, name): code for n, name, code in students}
        sheet, download = directory / f"{title}.csv", directory / f"{title}.zip"
        sheet.write_text("\n".join([header, *(format_row(n, name) for n, name, _ in students)]))
        if title == "Notebooks":
            files = {name: build_notebook(code.decode(), 10, seed) for name, code in files.items()}
        if title == "Gradescope":
            files["submission_metadata.yml"] = "".join(
                f"submission_{n}:\n  :submitters:\n  - :name: Jo {name}\n    :sid: '{n}'\n"
                "  :created_at: 2020-01-14 10:00:00 Z\n"
                for n, name, _ in students
            ).encode()
        if title == "Git clones":
            download = _create_clones(directory / "hw-submissions", files)
        else:
            write_zip(download, files)
        output_directory = directory / title
        options = [f"--course={directory / 'course'}", "--out", output_directory, "--roster", sheet, *POLICY]
        cost = measure_command(*GRADE, "run", download, *options)
        grades = (output_directory / "grades.csv").read_text(encoding="utf-8")
        if grades.count("\n") != size + 1 or "not graded" in grades or "no submission" in grades:
            raise RuntimeError(f"{title}: grades.csv has missing, ungraded or unmatched students")
        print_row(f"{title}, {size:,} students", cost)


def build_notebook(code: str, cell_count: int, seed: int) -> bytes:
    """Return a notebook of `code` and `cell_count` extra cells, each with a statement and a 20 kB figure."""
    image = np.random.default_rng(seed).bytes(10_000).hex()
    figure = {"output_type": "display_data", "data": {"image/png": image}}
    sources = (f"print(sum(range({n})))" for n in range(cell_count))
    extra_cells = [{"cell_type": "code", "source": source, "outputs": [figure]} for source in sources]
    return json.dumps({"cells": [{"cell_type": "code", "source": code}, *extra_cells]}).encode()


def _create_clones(directory: Path, files: dict[str, bytes]) -> Path:
    write_directory(directory, files)
    commit = "-c user.name=Jo -c user.email=jo@example.org commit -qm Work"
    for clone, command in product(sorted(directory.iterdir()), ["init -q", "add -A", commit]):
        environment = {"GIT_COMMITTER_DATE": "2020-01-14T10:00:00Z"}
        subprocess.run(["git", *command.split()], cwd=clone, env=environment, check=True)
    return directory
