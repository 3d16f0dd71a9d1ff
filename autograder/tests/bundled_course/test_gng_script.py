"""Tests of `python gng.py`, on synthetic points."""

import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from sklearn.datasets import make_blobs, make_moons

import gng
from autograder.tests.bundled_course.test_gng import make_two_blobs
from benchmarks.gas import make_spirals
from given.gng_figures import align_labels
from given.gng_script import explain_cluster_counts, main


def run_script(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["gng.py", *map(str, arguments)])
    main(gng)


@pytest.mark.parametrize(
    ("clusters", "reference", "expected"),
    [
        ([0, 0, 0, 1, 1], [1, 1, 0, 0, 0], [1, 1, 1, 0, 0]),
        ([0, 1, 1, 2, 2], [1, 1, 1, 0, 0], [2, 1, 1, 0, 0]),
        ([0, 0, 0, 1, 1], [0, 2, 2, 1, 1], [2, 2, 2, 1, 1]),
    ],
)
def test_align_labels_maximizes_overlap(clusters, reference, expected):
    assert_array_equal(align_labels(np.array(clusters), np.array(reference)), expected)


def test_script_on_a_file(monkeypatch, capsys, tmp_path):
    np.savetxt(tmp_path / "points.csv", make_two_blobs(3)[0], delimiter=",")
    run_script(monkeypatch, tmp_path / "points.csv", "--nodes", 6, "--animate", "--out", tmp_path)
    assert "Points per cluster: 100 100\n" in capsys.readouterr().out
    assert (tmp_path / "gng-points.png").exists()
    with Image.open(tmp_path / "gng-points.gif") as animation:
        assert animation.n_frames > 10


def test_script_reports_unwritten_exercise(monkeypatch, tmp_path):
    def raise_not_implemented(*_):
        raise NotImplementedError("6.4 insert_node")

    monkeypatch.setattr(gng, "insert_node", raise_not_implemented)
    with pytest.raises(SystemExit, match="The script stops here: 6.4"):
        run_script(monkeypatch, "--out", tmp_path)


@pytest.mark.parametrize(
    ("points", "sizes"),
    [
        (make_spirals(3, 80, turns=1, noise=0, seed=0)[0], "80 80 80"),
        (make_moons(200, noise=0.05, random_state=0)[0], "100 100"),
        (make_blobs(240, centers=[[0, 0], [12, 0], [3, 12]], random_state=0)[0], "80 80 80"),
        (np.random.default_rng(0).uniform(size=(200, 2)), "200"),
        ([[0.5, 0], [0, 0.5], [0.3, 0.3], [9, 9.5], [9.5, 9], [9.3, 9.3]], "3 3"),
    ],
    ids=["spirals", "moons", "blobs", "noise", "six points"],
)
def test_small_dataset_splits_only_at_large_gaps(monkeypatch, capsys, tmp_path, points, sizes):
    monkeypatch.setattr("given.gng_figures.save_comparison", lambda *_: None)
    np.savetxt(tmp_path / "points.csv", points, delimiter=",")
    run_script(monkeypatch, tmp_path / "points.csv", "--out", tmp_path)
    assert f"Points per cluster: {sizes}\n" in capsys.readouterr().out


def test_noise_and_max_edge_age_options(monkeypatch, capsys, tmp_path):
    def run_one_epoch(*options):
        run_script(monkeypatch, "--example", "moons", "--epochs", 1, "--out", tmp_path, *options)
        words = capsys.readouterr().out.partition("epoch 1/1:")[2].split()
        return {"edges": int(words[2]), "clusters": int(words[4])}

    monkeypatch.setattr("given.gng_figures.save_comparison", lambda *_: None)
    baseline = run_one_epoch()
    assert baseline["clusters"] == 2 and run_one_epoch("--noise", 0.3)["clusters"] == 1
    assert run_one_epoch("--max-edge-age", 5)["edges"] < baseline["edges"]


def test_student_error_keeps_its_traceback(monkeypatch, tmp_path):
    monkeypatch.setattr(gng, "cdist", lambda *_: int("mine"))
    with pytest.raises(ValueError, match="mine"):
        run_script(monkeypatch, "--out", tmp_path)


def test_squares_give_the_reason_for_their_cluster_count(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("given.gng_figures.save_comparison", lambda *_: None)
    run_script(monkeypatch, "--example", "squares", "--out", tmp_path, "--nodes", 2, "--epochs", 1)
    assert capsys.readouterr().out.endswith("only 2 nodes, an edge across the gap stays in use.\n")
    assert "1.1 points per node" in explain_cluster_counts([66, 70, 61], 900, 800)
    assert "overlap" in explain_cluster_counts([2, 3, 2], 900, 300)
