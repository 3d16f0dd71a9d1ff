"""Benchmarks the students' commands: pytest in the handout, and the three scripts, on synthetic inputs."""

import csv
import gzip
import shutil
import sys
from pathlib import Path

import numpy as np
from sklearn.datasets import make_moons

from autograder.authoring.handout import build_handout_files
from autograder.course import BUNDLED as ROOT
from autograder.course import load_course
from autograder.files.writing import write_directory
from benchmarks.chat import write_chat
from benchmarks.downloads import build_notebook
from benchmarks.measure import PYTEST, Cost, measure_command, print_row


def measure_self_check(directory: Path) -> None:
    course = load_course()
    write_directory(directory, build_handout_files(course))
    measure_command(*PYTEST, cwd=directory, may_fail=True)  # the first run compiles the checks
    print_row("pytest, blank handout", measure_command(*PYTEST, cwd=directory, may_fail=True))
    for module in course.rubric.modules:
        shutil.copy(ROOT / f"{module}.py", directory)
    print_row("pytest, all solved", measure_command(*PYTEST, cwd=directory))
    baseline = measure_command(sys.executable, "-c", "import sklearn.cluster")
    print_row("import sklearn.cluster, for comparison", baseline)
    for number in ("4.2", "4.7", "5.1"):
        cost = measure_command(*PYTEST, "-k", number, cwd=directory)
        print_row(f"pytest -k {number}", cost, f"{cost.seconds / baseline.seconds:.1f}x the import")


def measure_packing(directory: Path, seed: int, scale: int) -> None:
    """Time `python -m selfcheck` on part 5 as a notebook, in a directory with many unrelated files."""
    course, cell_count, file_count = load_course(parts=[5]), 100 * scale, 100 * scale
    unrelated = {f"notes/{number}.txt": b"made up\n" * 1000 for number in range(file_count)}
    source = course.read_model_source("som_tutorial").partition("if __name__")[0]
    solution = {"work.ipynb": build_notebook(source, cell_count, seed)}
    write_directory(directory, build_handout_files(course) | unrelated | solution)
    measure_command(*PYTEST, cwd=directory, may_fail=True)  # the first run compiles the checks
    cost = measure_command(sys.executable, "-m", "selfcheck", cwd=directory)
    print_row(f"python -m selfcheck, {cell_count:,} cells, {file_count:,} files", cost)


def write_tweets(path: Path, tweet_count: int, author_count: int, seed: int) -> None:
    """Write Zipf-distributed words with per-author offsets: about 90,000 word types in 50,000 tweets."""
    rng = np.random.default_rng(seed)
    activity = rng.lognormal(size=author_count)
    authors = np.sort(rng.choice(author_count, tweet_count, p=activity / activity.sum()))
    with gzip.open(path, "wt", encoding="utf-8", newline="", compresslevel=3) as file:
        writer = csv.writer(file, delimiter="\t")
        writer.writerow(["screen_name", "text"])
        for author in authors:
            ranks = rng.zipf(1.235, rng.integers(6, 30)) % 2_000_000
            is_personal = rng.random(len(ranks)) < 0.1
            words = [f"w{rank:x}" for rank in np.where(is_personal, ranks + author * 7, ranks)]
            words[2] += rng.choice(["", "\n", '"'], p=[0.82, 0.14, 0.04])
            writer.writerow([f"person{author}", " ".join(words)])


def measure_scripts(directory: Path, seed: int, scale: int) -> None:
    def measure_script(name: str, *arguments: object) -> Cost:
        return measure_command(sys.executable, ROOT / name, *arguments, cwd=directory)

    for name in ("assignment4.py", "som_tutorial.py", "gng.py") if scale == 1 else ():
        print_row(f"{name}, on the course's data", measure_script(name))
    write_tweets(directory / "tweets.tsv.gz", 50_000 * scale, 140 * scale, seed)
    ours = measure_script("assignment4.py", "tweets.tsv.gz")
    print_row(f"assignment4.py, {50_000 * scale:,} tweets by {140 * scale:,} people", ours)
    if scale == 1:  # at ten times the size, its dense vectors and their SVD need over 15 GB
        baseline = measure_script("benchmarks/plain_part4.py", "tweets.tsv.gz")
        speedup = baseline.seconds / ours.seconds
        print_row("a straightforward scikit-learn script", baseline, f"ours is {speedup:.1f}x as fast")
    write_chat(directory / "chat.txt", 100_000 * scale, seed)
    print_row(f"som_tutorial.py, {100_000 * scale:,} messages", measure_script("som_tutorial.py", "chat.txt"))
    points, _ = make_moons(10_000 * scale, noise=0.08, random_state=seed)
    np.savetxt(directory / "points.csv", points, delimiter=",")
    print_row(f"gng.py, {10_000 * scale:,} points", measure_script("gng.py", "points.csv"))
