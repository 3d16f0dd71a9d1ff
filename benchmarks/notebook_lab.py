"""Times a made-up pandas lab under Otter-Grader, under nbgrader, and imported from each of them."""

import csv
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import peers
from benchmarks.measure import GRADE, measure_command, print_row

WORKERS = 2
SETUP = """import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
%matplotlib inline
trips = pd.read_csv("trips.csv")
trips.head()"""
# By question: the right answer, a wrong one, and a public and a hidden condition.
QUESTIONS = {
    "q1": ("count = len(trips)", "count = trips.size", "count > 0", "count == 2000"),
    "q2": (
        "mean = trips['minutes'].mean()",
        "mean = trips['minutes'].median()",
        "0 < mean < 60",
        "np.isclose(mean, trips['minutes'].sum() / 2000)",
    ),
    "q3": (
        "long = trips[trips['minutes'] > 30]",
        "long = trips[trips['minutes'] >= 30]",
        "list(long.columns) == list(trips.columns)",
        "long['minutes'].min() == 31",
    ),
    "q4": (
        "totals = trips.groupby('station')['minutes'].sum()",
        "totals = trips.groupby('stations')['minutes'].sum()",
        "len(totals) == 12",
        "totals.sum() == trips['minutes'].sum()",
    ),
    "q5": (
        "table = trips.pivot_table('minutes', 'station', 'day', 'mean')",
        "table = trips.pivot_table('minutes', 'day', 'station', 'mean')",
        "table.size == 84",
        "table.shape == (12, 7)",
    ),
    "q6": (
        "def standardize(x): return (x - np.mean(x)) / np.std(x)",
        "def standardize(x): return x - np.mean(x)",
        "np.isclose(standardize(np.arange(5)).mean(), 0)",
        "np.allclose(standardize(np.array([0, 4])), [-1, 1])",
    ),
    "q7": (
        "means = [np.random.choice(trips['minutes'].to_numpy(), 100).mean() for _ in range(200)]",
        "means = [np.random.choice(trips['minutes'].to_numpy(), 1).mean() for _ in range(200)]",
        "len(means) == 200",
        "np.std(means) < 4",
    ),
    "q8": (
        "bars = plt.hist(trips['minutes'], bins=6)",
        "bars = plt.hist(trips['minutes'])",
        "len(bars) == 3",
        "len(bars[0]) == 6",
    ),
}


def compare_on_lab(directory: Path, seed: int, size: int = 100, peer_size: int = 6) -> None:
    """Grade `size` students. The peers grade `peer_size`, and their times are scaled to `size`."""
    rng = random.Random(seed)
    data = "station,day,minutes\n" + "".join(f"s{i % 12},{i % 7},{rng.randint(1, 60)}\n" for i in range(2000))
    students = {
        f"student{index:03}": {
            name: f"{entry[rng.random() < 0.25]}  # {index}" for name, entry in QUESTIONS.items()
        }
        for index in range(size)
    }
    for name, grade_with_peer in [("Otter-Grader", _run_otter), ("nbgrader", _run_nbgrader)]:
        root = directory / name
        (root / "source/lab").mkdir(parents=True)
        (root / "source/lab/trips.csv").write_text(data)
        seconds, peer_scores = grade_with_peer(root, students, min(size, peer_size))
        measure_command(*GRADE, "new", root / "course", "--from", root / "source/lab")
        command = [
            "run",
            root / "class",
            "--out",
            root / "out",
            "--course",
            root / "course",
            "--jobs",
            WORKERS,
        ]
        cost = measure_command(*GRADE, *command)
        with (root / "out/grades.csv").open(encoding="utf-8-sig") as file:
            rows = {row["student"]: row for row in csv.DictReader(file)}
        pairs = [
            (score, float(rows[student][key]))
            for student in peer_scores
            for key, score in peer_scores[student].items()
        ]
        note = f"{sum(first == second for first, second in pairs)} of {len(pairs)} scores agree"
        print_row(f"grade run, {size} students, from {name}", cost, note)
        label = f"{name}, scaled from {len(peer_scores)} students"
        print(f"  {label:<52}{seconds:8.2f} s  ours is {seconds / cost.seconds:.1f}x as fast")


def _run_otter(
    root: Path, students: dict[str, dict[str, str]], count: int
) -> tuple[float, dict[str, peers.Scores]]:
    """Return the time for all `students`, from `count` of them in WORKERS processes, and their scores."""
    cells = [
        peers.create_cell("raw", "# ASSIGNMENT CONFIG\nfiles: [trips.csv]\ngenerate: true"),
        peers.create_cell("code", SETUP),
    ]
    for name, (right, _, public, hidden) in QUESTIONS.items():
        tests = (f"bool({public})", "True"), (f"# HIDDEN\nbool({hidden})", "True")
        cells += peers.create_question(f"{name}\npoints: 2", f"{right} # SOLUTION", *tests)
    release, autograder = peers.release_with_otter(peers.write_notebook(root / "source/lab/lab.ipynb", cells))
    paths = {
        name: peers.write_submission(release, root / "class" / name / "lab.ipynb", answers)
        for name, answers in students.items()
    }
    names, start = list(students)[:count], time.perf_counter()
    with ThreadPoolExecutor(WORKERS) as pool:
        scores = list(
            pool.map(lambda name: peers.grade_with_otter(autograder, paths[name], root / name), names)
        )
    return (time.perf_counter() - start) * len(students) / count, dict(zip(names, scores, strict=True))


def _run_nbgrader(
    root: Path, students: dict[str, dict[str, str]], count: int
) -> tuple[float, dict[str, peers.Scores]]:
    """As `_run_otter`. `nbgrader autograde` is one process, and its start-up is counted once."""
    cells = [peers.create_cell("code", SETUP)]
    for name, (right, _, public, hidden) in QUESTIONS.items():
        test = f"assert {public}\n### BEGIN HIDDEN TESTS\nassert {hidden}\n### END HIDDEN TESTS"
        cells += [
            peers.create_nbgrader_cell(name, right, "solution"),
            peers.create_nbgrader_cell(f"{name}_test", test, "grade", points=2),
        ]
    peers.write_notebook(root / "source/lab/lab.ipynb", cells)
    release = peers.release_with_nbgrader(root, "lab") / "lab.ipynb"
    for name, answers in students.items():
        peers.write_submission(release, root / "class" / name / "lab/lab.ipynb", answers)
    for name in list(students)[:count]:
        shutil.copytree(root / "class" / name, root / "submitted" / name)
    start = time.perf_counter()
    scores = peers.grade_with_nbgrader(root, "lab")
    seconds = time.perf_counter() - start
    startup = measure_command(
        *peers.NBGRADER, "autograde", "lab", cwd=root
    ).seconds  # nothing is left to grade
    return startup + (seconds - startup) * len(students) / count, scores
