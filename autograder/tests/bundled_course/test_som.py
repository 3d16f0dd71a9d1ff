"""The model answers and the given code of part 5."""

import os
import re
import runpy
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from minisom import MiniSom
from numpy.testing import assert_allclose, assert_array_equal

import som_tutorial
from given import som_script
from given.som_figures import compute_u_matrix, draw_dead_units, draw_map, draw_weights
from given.som_support import TOPOLOGIES, BatchRule
from som_tutorial import (
    SelfOrganizingMap,
    WhatsAppChat,
    learning_step,
    map_distances,
    map_errors,
    neighbourhood,
    normalize,
    user_interventions,
)

ROOT = Path(__file__).parents[3]
GROUPS = runpy.run_path(str(ROOT / "data" / "make_sample_chat.py"))["GROUPS"]
DATA = np.random.default_rng(0).normal(size=(600, 3))


def train_chat_map(period="days", **options):
    chat = WhatsAppChat(som_script.SAMPLE_CHAT)
    data = normalize(user_interventions(chat, period))
    som = SelfOrganizingMap(data, labels=chat.usernames, **{"num_units": 5} | options)
    som.train()
    return som


def run_script(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["som_tutorial.py", *map(str, arguments)])
    som_script.main(som_tutorial)


def test_normalize():
    assert_allclose(normalize(np.array([[0, 7], [1, 7], [5, 7]])), [[-0.4, 0], [-0.2, 0], [0.6, 0]])
    assert_array_equal(normalize(np.full((3, 1), 0.1)), np.zeros((3, 1)))
    assert_array_equal(normalize(np.array([[-100], [100]], dtype=np.int8)), [[-0.5], [0.5]])


def test_map_distances():
    assert_array_equal(map_distances(5, "line")[1], [1, 0, 1, 2, 3])
    assert_array_equal(map_distances(5, "circle")[1], [1, 0, 1, 2, 2])
    assert_allclose(map_distances(3, "2dgrid")[1] ** 2, [1, 0, 1, 2, 1, 2, 5, 4, 5])


def test_neighbourhood():
    assert_allclose(neighbourhood(np.array([0, 2, 4]), 2), np.exp([0, -0.5, -2]))
    assert_array_equal(neighbourhood(np.array([[0, 0.5], [1, 0]]), 0), np.eye(2))


@pytest.mark.parametrize(("topology", "shape"), [("line", (4, 1)), ("2dgrid", (4, 4))])
def test_steps_match_minisom(topology, shape):
    reference = MiniSom(*shape, 3, sigma=1.5, learning_rate=0.3, random_seed=0)
    weights = reference.get_weights().reshape(-1, 3).copy()
    influence = neighbourhood(map_distances(4, topology), 1.5)
    for x in DATA[:100]:
        reference.update(x, reference.winner(x), 0, 1)  # at time 0, nothing has decayed
        weights = learning_step(weights, x, influence, 0.3)
    assert_allclose(weights, reference.get_weights().reshape(-1, 3))


def test_map_errors():
    weights, data = np.array([[0.0], [10.0], [4.0]]), np.array([[1.0], [8.0], [9.0], [10.0]])
    assert map_errors(data, weights, map_distances(3, "line")) == (1, 0.25)
    assert map_errors(data, weights, map_distances(3, "circle")) == (1, 0)


def test_errors_over_blocks_are_those_of_all_the_data():
    som = SelfOrganizingMap(DATA, 3, topology="2dgrid", random_state=0)
    assert_allclose(som.errors(), map_errors(DATA, som.weights, som.distances))


def test_schedule():
    som = SelfOrganizingMap(DATA, 3, sigma_initial=4, num_epochs=5, learning_rate_initial=0.5)
    assert_allclose(som.sigmas, [4, 2, 1, 0.5, 0.25])
    assert_allclose(som.learning_rates, 0.5 * np.exp([0, -1.2, -2.4, -3.6, -4.8]))


@pytest.mark.parametrize("period", ["days", "hours"])
@pytest.mark.parametrize("seed", range(3))
def test_line_recovers_generated_groups(period, seed):
    members = train_chat_map(period, random_state=seed).members()
    assert sorted(filter(None, members)) == sorted(GROUPS.values())


@pytest.mark.parametrize("topology", TOPOLOGIES)
@pytest.mark.parametrize("mode", ["online", "batch"])
def test_each_user_maps_nearest_to_same_group(topology, mode):
    som = train_chat_map(topology=topology, mode=mode, random_state=0, num_epochs=300)
    distances = som.distances[np.ix_(som.predict(), som.predict())] + np.diag([np.inf] * 9)
    for group in GROUPS.values():
        mask = np.isin(som.labels, group)
        assert (distances[mask][:, mask].min(axis=1) <= distances[mask][:, ~mask].min(axis=1)).all()


def test_winner_takes_all_never_updates_some_units():
    angles = np.linspace(0, 6, 50)
    ring, unmoved = np.column_stack([np.cos(angles), np.sin(angles)]), []
    for sigma in (0, 5):
        som = SelfOrganizingMap(ring, 20, sigma, num_epochs=10, random_state=0)
        start = som.weights.copy()
        som.train()
        unmoved.append((som.weights == start).all(axis=1).sum())
    assert unmoved[0] > 0 == unmoved[1]


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-30, 0), (1e30, 0), (1, 1e7)])
def test_batch_step_is_the_weighted_mean(scale, offset):
    data = DATA * scale + offset
    weights, influence = data[:6], neighbourhood(map_distances(6, "line"), 1)
    h = influence[[np.linalg.norm(weights - x, axis=1).argmin() for x in data]]
    expected = [np.average(data, axis=0, weights=column) for column in h.T]
    assert_allclose(BatchRule(data).step(weights, influence), expected, rtol=1e-12, atol=1e-9 * scale)


def test_peak_memory_is_proportional_to_data_size():
    data = np.random.default_rng(0).random((20_000, 64))
    som = SelfOrganizingMap(data, 20, num_epochs=1, topology="2dgrid", mode="batch")
    tracemalloc.start()
    som.train()
    som.errors()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * data.nbytes


def test_training_is_seeded_and_accepts_list_results(monkeypatch):
    expected = train_chat_map(random_state=1, num_epochs=20).weights
    calls = []

    def run_step_on_copy(weights, *rest):
        calls.append(1)
        return learning_step(weights.copy(), *rest).tolist()

    monkeypatch.setattr(som_tutorial, "learning_step", run_step_on_copy)
    monkeypatch.setattr(som_tutorial, "map_distances", lambda *args: map_distances(*args).tolist())
    assert_array_equal(train_chat_map(random_state=1, num_epochs=20).weights, expected)
    assert len(calls) == 20 * 9


def test_rounding_in_map_distances_changes_no_error(monkeypatch):
    expected = SelfOrganizingMap(DATA, 4, random_state=0).errors()
    monkeypatch.setattr(som_tutorial, "map_distances", lambda *args: map_distances(*args) + 1e-8)
    assert SelfOrganizingMap(DATA, 4, random_state=0).errors() == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"data": [[1, 2], [3, np.nan]]}, r"NaN.*\[1, 1\]"),
        ({"data": []}, "empty"),
        ({"data": [[1, 2], [3]]}, "equal length"),
        ({"data": [1, 2, 3]}, "samples, features"),
        ({"data": [[1, 2]]}, "at least 2 samples"),
        ({"topology": "torus"}, "unknown topology 'torus'"),
        ({"num_units": 0}, "positive integer"),
        ({"num_units": 100, "topology": "2dgrid"}, "at most"),
        ({"labels": ["a"]}, "1 labels for 600"),
        ({"sigma_initial": -1}, "sigma_initial"),
        ({"mode": "fast"}, "unknown mode"),
    ],
)
def test_invalid_input_raises_value_error(options, message):
    with pytest.raises(ValueError, match=message):
        SelfOrganizingMap(**{"data": DATA, "num_units": 3} | options)


@pytest.mark.parametrize(
    ("topology", "side", "expected"),
    [
        ("line", 4, [[np.nan, 1, np.nan, 4, np.nan, 2, np.nan]]),
        ("circle", 4, [[np.nan, 1, np.nan, 4, np.nan, 2, np.nan, 7]]),
        ("2dgrid", 2, [[np.nan, 1, np.nan], [5, np.nan, 6], [np.nan, 2, np.nan]]),
    ],
)
def test_the_u_matrix_has_the_distances_between_the_units(topology, side, expected):
    som = SelfOrganizingMap([[0], [7]], side, topology=topology)
    som.weights = np.array([[0.0], [1.0], [5.0], [7.0]])
    assert_array_equal(compute_u_matrix(som), expected)


def test_only_winner_takes_all_has_dead_units():
    maps = [SelfOrganizingMap([[0, 0], [2, 2]], 3, sigma) for sigma in (0, 1)]
    for som in maps:
        som.weights = np.array([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]])
    panels = draw_dead_units(maps, maps).axes
    assert [axes.lines[-1].get_label() for axes in panels] == ["dead unit", "empty unit"] * 2
    assert [axes.lines[-1].get_xydata().tolist() for axes in panels] == [[[1, 0]]] * 2 + [[[1, 1]]] * 2


def test_names_are_escaped(capsys, tmp_path):
    som = SelfOrganizingMap([[0], [5]], 3, labels=["$\\nope{$", "\x1b[2Jbob"])
    som.weights = np.array([[0.0], [1.0], [5.0]])
    som.print_results()
    assert capsys.readouterr().out == "0: $\\nope{$\n1: -\n2: \\x1b[2Jbob\n"
    figure = draw_map(som)
    figure.savefig(tmp_path / "map.png")
    assert "$\\nope{$" in [text.get_text() for text in figure.axes[0].texts]


def test_script_on_a_chat_in_an_ascii_terminal(tmp_path):
    lines = [f"{13 + n % 5}/01/2024, 10:00 - {name}: hi\n" for n, name in enumerate(["Zoë", "芳", "Al"] * 4)]
    (tmp_path / "chat.txt").write_text("".join(sorted(lines)), encoding="utf-8")
    command = [sys.executable, ROOT / "som_tutorial.py", "chat.txt", "--epochs", "20"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    process = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
    )
    assert re.findall(r": ([\d.]+)\n", process.stdout)[:5] == ["3", "5", "12", "2.40", "0.80"]
    assert process.stdout.count("Zo\\xeb") == 4
    assert len(list(tmp_path.glob("som-*.png"))) == 5


def test_script_reports_unwritten_exercise(monkeypatch, tmp_path):
    def raise_not_implemented(*_):
        raise NotImplementedError("5.4 learning_step")

    monkeypatch.setattr(som_tutorial, "learning_step", raise_not_implemented)
    with pytest.raises(SystemExit, match="The script stops here: 5.4"):
        run_script(monkeypatch, "--out", tmp_path)


def test_script_keeps_the_traceback_of_a_students_error(monkeypatch, tmp_path):
    monkeypatch.setattr(som_script, "TARGET_STEP_COUNT", 1)
    monkeypatch.setattr(np, "vecdot", lambda *_: int("a bug inside learning_step"))
    with pytest.raises(ValueError, match="a bug"):
        run_script(monkeypatch, "--out", tmp_path)
    with pytest.raises(SystemExit, match="Error: a map needs at least"):
        run_script(monkeypatch, "--out", tmp_path, "--units", 1)


def test_no_normalize_option_uses_raw_counts(monkeypatch):
    tables = []
    monkeypatch.setattr(som_script, "run_tutorial", lambda create_map, *_: tables.append(create_map().data))
    run_script(monkeypatch, "--no-normalize", "--by", "hours")
    assert_array_equal(tables[0], user_interventions(WhatsAppChat(som_script.SAMPLE_CHAT), "hours"))


def test_weights_are_drawn_at_unit_positions():
    som = SelfOrganizingMap([[0, 1], [0, 1], [0, 1], [4, 5]], 2, topology="2dgrid", labels=list("abbc"))
    som.weights = np.arange(8.0).reshape(4, 2)
    weight_axes, labels = draw_weights(som, (1, 2)).axes
    assert weight_axes.images[0].get_array()[1::3].compressed().tolist() == list(range(8))
    assert {t.get_text(): t.get_position() for t in labels.texts if t.get_text()} == {
        "b": (0, 0),
        "c": (0, 1),
    }
    assert "b ×2\na" in [text.get_text() for text in draw_map(som).axes[0].texts]


def test_script_suggests_date_order_option_for_ambiguous_dates(monkeypatch, tmp_path):
    (tmp_path / "chat.txt").write_text("01/02/2024, 10:00 - Al: hi\n01/02/2024, 10:01 - Bo: hi\n")
    with pytest.raises(SystemExit, match="--date-order dmy"):
        run_script(monkeypatch, tmp_path / "chat.txt", "--out", tmp_path)


def test_importing_loads_no_heavy_library():
    code = "import sys, som_tutorial; print({'sklearn', 'matplotlib', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"
