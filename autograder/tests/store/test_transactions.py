"""A command that fails has changed nothing, and a killed one is undone by the next."""

import errno
import shutil
from itertools import count
from pathlib import Path

import pytest

from autograder.store.transaction import Transaction, open_transaction
from autograder.tests.gradebook_support import get_totals, make_module, read_tree, run_unconfined
from autograder.tests.support import write_class

OUTPUT_DIR = Path("results")


@pytest.fixture
def initial_tree(tmp_path, monkeypatch, graded):
    monkeypatch.chdir(tmp_path)
    run_unconfined(
        write_class("class", {"ann": make_module(), "bob": make_module("wrong 5.1")}), "--parts", 5
    )
    write_class("new", {"ann": make_module("wrong 5.2") | {"notes.md": ""}})
    return read_tree(OUTPUT_DIR)


@pytest.mark.parametrize(
    ("file", "content", "options"),
    [
        ("overrides.csv", "student,exercise,points\nbob,5.1,1", ["--replace"]),
        ("overrides.csv", "student,exercise,points\nann,5.3,0.1", []),
        ("extensions.csv", "student,days\nnobody,1", ["--deadline", "2020-01-01 10:00Z"]),
        ("upload.csv", "mine", ["--roster", "roster.csv"]),
        ("unused.log", "", ["--only", "nobody", "--deadline", "2020-01-01 10:00Z"]),
    ],
)
def test_an_invalid_input_changes_nothing(initial_tree, file, content, options):
    Path("roster.csv").write_text("Name\nann\nbob")
    (OUTPUT_DIR / file).write_text(content)
    before = read_tree(OUTPUT_DIR)
    assert run_unconfined("new/ann", *options) == 2 and read_tree(OUTPUT_DIR) == before


def test_a_failed_first_run_leaves_no_directory(initial_tree):
    assert run_unconfined("class", "--out", "deep/out", "--parts", 5, "--only", "nobody") == 2
    assert not Path("deep").exists()


def test_a_write_error_at_any_step_changes_nothing(initial_tree, monkeypatch, capsys):
    move = shutil.move
    for failing_step in count():
        steps = count()

        def move_or_fail(source, destination, steps=steps, failing_step=failing_step):
            if next(steps) == failing_step:
                raise OSError(errno.ENOSPC, "No space left on device")
            return move(source, destination)

        monkeypatch.setattr(shutil, "move", move_or_fail)
        if run_unconfined("new", "--replace") == 0:
            break
        assert (
            "cannot be written: No space left" in capsys.readouterr().err
            and read_tree(OUTPUT_DIR) == initial_tree
        )
    assert failing_step > 20 and get_totals(OUTPUT_DIR) == {"ann": "4"}


def test_the_next_command_undoes_a_killed_one_up_to_its_checkpoint(initial_tree):
    uncommitted = Transaction(OUTPUT_DIR)
    uncommitted.write(OUTPUT_DIR / "kept.log", b"kept")
    uncommitted.create_checkpoint()
    uncommitted.move(OUTPUT_DIR / "work/ann", OUTPUT_DIR / "versions/ann/1/work")
    uncommitted.remove(OUTPUT_DIR / "class.json")
    with open_transaction(OUTPUT_DIR):
        pass
    assert read_tree(OUTPUT_DIR) == initial_tree | {Path("kept.log"): b"kept"}


def test_a_journal_cannot_move_files_outside_its_directory(initial_tree):
    Path("secret.txt").write_text("secret")
    write_class(OUTPUT_DIR, {".journal": {"log": '["stolen.txt", "../secret.txt"]\n'}})
    assert run_unconfined() == 0 and Path("secret.txt").exists()
