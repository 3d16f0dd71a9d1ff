"""Commit times and owners of git clones, and the manual's script that pushes reports."""

import os
import re
import shutil
import subprocess
import zlib

import pytest

from autograder.intake import history
from autograder.tests.gradebook_support import (  # noqa: F401
    graded,
    make_module,
    read_outcomes,
    read_rows,
    run_report,
    run_unconfined,
)
from autograder.tests.intake.test_intake import collect_by_student, create_zip, write_files
from autograder.tests.support import ROOT

pytestmark = [
    pytest.mark.usefixtures("graded"),
    pytest.mark.skipif(not shutil.which("git"), reason="needs git"),
]
POLICY = ["--deadline", "2020-01-15", "--timezone", "UTC", "--late-penalty", "10%"]
ENV = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
ENV |= {
    f"GIT_{role}_{field}": "a@example.org" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")
}


def run_git(directory, *arguments, day=1):
    env = ENV | {"GIT_COMMITTER_DATE": f"2020-01-{day:02}T12:00:00Z"}
    return subprocess.check_output(["git", "-C", directory, *arguments], env=env, text=True)


def create_commit(clone, day, files):
    run_git(write_files(clone, files), "init", "-q")
    run_git(clone, "add", "-A")
    run_git(clone, "commit", "-qm", "Work", day=day)
    return clone


def get_commit_day(tmp_path, source):
    (upload,) = collect_by_student(tmp_path, source).values()
    assert (upload.platform, bool(upload.modules)) == ("git", True)
    return upload.submitted_at and upload.submitted_at.day


def test_clones_are_graded_and_documented_script_pushes_reports(tmp_path, capsys):
    output_directory, clones = tmp_path / "results", tmp_path / "clones"
    symlink_target = write_files(tmp_path / "mine", {"report.txt": "x"})
    for user, day in [("bo-roe9", 18), ("bo-lee", 14)]:
        create_commit(tmp_path / user, day, make_module())
        (tmp_path / user / "grading").symlink_to(symlink_target)
        create_commit(tmp_path / user, 25, {"README.md": "Done"})
        run_git(tmp_path, "clone", "-q", "--bare", user, f"{user}.git")
        run_git(tmp_path, "clone", "-q", f"{user}.git", clones / f"ml-hw4-{user}")
    sheet = 'identifier,github_username,github_id,name\n"ROE, BO",bo-roe9,2,bobo\nLEE,bo-lee,3,\nX,lee,4,\n'
    (tmp_path / "roster.csv").write_text(sheet)
    run_unconfined(
        clones, "--out", output_directory, "--parts", 5, "--roster", tmp_path / "roster.csv", *POLICY
    )
    assert [row["Grade"] for row in read_rows(output_directory / "upload.csv")] == ["3.5", "5", ""]
    assert "ROE, BO" in (page := (output_directory / "index.html").read_text()) and "bobo" not in page
    assert capsys.readouterr().out.count("own claim") == 1

    (script,) = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/platforms.md").read_text("utf-8"), re.DOTALL)
    for _ in range(2):
        assert subprocess.check_output(["sh", "-c", script], cwd=tmp_path, env=ENV) == b""
    pushed = run_git(tmp_path / "bo-lee.git", "show", "HEAD:grading/report.txt")
    assert pushed == (output_directory / "reports/ml-hw4-bo-lee.txt").read_text()
    assert (symlink_target / "report.txt").read_text() == "x"
    before = read_outcomes(output_directory)
    run_unconfined(clones, "--out", output_directory)
    assert read_outcomes(output_directory) == before

    (tmp_path / "roster.csv").write_text(
        "username,first_name,last_name,github_id,role\nbo-lee,Bo,Lee,3,student"
    )
    run_report(output_directory)
    assert [row["Grade"] for row in read_rows(output_directory / "upload.csv")] == ["5"]


def test_commit_time_includes_helpers_in_packed_or_zipped_history(tmp_path):
    clone = create_commit(
        tmp_path / "ann", 10, make_module("\nimport util") | {"util.py": "", "other.py": ""}
    )
    create_commit(clone, 12, {"util.py": "k = 1"})
    create_commit(clone, 14, {"other.py": "k = 1"})
    assert get_commit_day(tmp_path, clone) == 12
    run_git(clone, "gc", "-q")
    files = {
        str(path.relative_to(tmp_path)): path.read_bytes() for path in clone.rglob("*") if path.is_file()
    }
    assert (
        get_commit_day(tmp_path, write_files(tmp_path, {"class.zip": create_zip(files)}) / "class.zip") == 12
    )
    run_git(tmp_path, "clone", "-q", "--depth", "1", clone.as_uri(), "shallow")
    assert get_commit_day(tmp_path, tmp_path / "shallow") is None


def test_clone_config_alternates_and_symlinks_are_ignored(tmp_path):
    clone, marker_file = create_commit(tmp_path / "ann", 10, make_module()), tmp_path / "ran"
    (clone / ".git/config").write_text(
        f"[core]\nfsmonitor = touch {marker_file}\n[include]\npath = {tmp_path}/pipe\n"
    )
    os.mkfifo(tmp_path / "pipe")
    assert get_commit_day(tmp_path, clone) == 10 and not marker_file.exists()
    external_objects = (clone / ".git/objects").rename(tmp_path / "objects")
    write_files(clone, {".git/objects/info/alternates": str(external_objects)})
    assert get_commit_day(tmp_path, clone) is None
    shutil.rmtree(clone / ".git/objects")
    (clone / ".git/objects").symlink_to(external_objects)
    assert get_commit_day(tmp_path, clone) is None


def test_oversized_or_corrupt_history_has_no_commit_time(tmp_path, monkeypatch):
    clone = create_commit(tmp_path / "ann", 10, make_module())
    with monkeypatch.context() as patched:
        patched.setattr(history, "MAX_BYTES", 50)
        assert get_commit_day(tmp_path, clone) is None
    head = run_git(clone, "rev-parse", "HEAD").strip()
    monkeypatch.setattr(history, "MAX_MEMORY", 2**24)
    for content in b"junk", zlib.compress(b"commit 50000000\0" + bytes(50_000_000), 1):
        (object_file := clone / ".git/objects" / head[:2] / head[2:]).unlink()
        object_file.write_bytes(content)
        assert get_commit_day(tmp_path, clone) is None
