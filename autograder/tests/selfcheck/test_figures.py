"""The data that Recorder extracts from a figure."""

import base64
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image

from selfcheck.execution.runtime_patches import patch_attributes
from selfcheck.figures import Recorder
from selfcheck.figures.raster import MAX_PREVIEW_BYTES


def record_figure(draw, **save_options):
    recorder, figure = Recorder(), Figure()
    with recorder.record_figures():
        draw(figure.subplots())
        figure.savefig(io.BytesIO(), **{"format": "pdf"} | save_options)
    return recorder


def record_panel(draw, **save_options):
    return record_figure(draw, **save_options).drawings[-1].panels[0]


def add_overlay(axes, alpha=1):
    axes.add_patch(Rectangle((0, 0), 1, 1, transform=axes.transAxes, color="white", alpha=alpha, zorder=9))


@pytest.mark.parametrize("save_options", [{}, {"format": "png"}, {"format": "svg", "bbox_inches": "tight"}])
def test_records_titles_ticks_legends_and_series(save_options):
    def draw(axes):
        axes.bar(["apple", "pear"], [3, 5], label="sold")
        axes.plot([0, 1], [4, 9])
        axes.set(title="Fruit", xlabel="kind", ylabel="crates", ylim=(0, 6), yticks=[0, 6])
        axes.legend()
        axes.figure.suptitle("Shop")
        axes.figure.set_layout_engine("constrained")

    (drawing,) = record_figure(draw, **save_options).drawings
    (panel,) = drawing.panels
    assert (drawing.title, panel.title, panel.legend) == ("Shop", "Fruit", ["sold"])
    assert (panel.x.label, panel.x.ticks) == ("kind", [(0, "apple"), (1, "pear")])
    assert (panel.y.label, panel.y.limits, panel.y.ticks) == ("crates", (0, 6), [(0, "0"), (6, "6")])
    assert panel.series == [[(0, 4), (1, 9)], [(0, 3), (pytest.approx(1), 5)]]
    assert panel.out_of_sight == [(1, 9)]


@pytest.mark.parametrize(
    ("reason", "draw"),
    [
        ("", lambda axes: [axes.text(0.5, 0.5, name) for name in ("Ann", "Bob", "Cyd")]),
        ("", lambda axes: axes.text(0.5, 0.5, "Ann", color="white", bbox={"color": "black"})),
        ("", lambda axes: (axes.text(0.5, 0.5, "Ann"), add_overlay(axes, alpha=0.8))),
        ("not drawn", lambda axes: axes.annotate("Ann", (1.01, 0.5))),
        ("too small", lambda axes: axes.text(0.5, 0.5, "Ann", size=1)),
        ("cut off", lambda axes: axes.text(0.5, 1, "Ann", clip_on=True)),
        ("cut off", lambda axes: axes.text(5, 5, "Ann")),
        ("too faint", lambda axes: axes.text(0.5, 0.5, "Ann", color="white")),
        ("too faint", lambda axes: axes.text(0.5, 0.5, "Ann", bbox={"color": "black"})),
        ("too faint", lambda axes: axes.text(0.5, 0.5, "Ann", alpha=0)),
        ("covered", lambda axes: (axes.text(0.5, 0.5, "Ann"), add_overlay(axes))),
    ],
)
def test_label_reports_why_it_is_hidden(reason, draw):
    label = record_panel(draw).labels[0]
    assert (label.text, label.hidden, label.visible) == ("Ann", reason, not reason)


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes: axes.plot([1, 2, 3], color="white"),
        lambda axes: axes.scatter([1, 2], [3, 4], alpha=0),
        lambda axes: (axes.plot([1, 2, 3]), add_overlay(axes)),
    ],
)
def test_invisible_series_is_omitted(draw):
    assert record_panel(draw).series == []


def test_preview_of_huge_figure_is_downscaled():
    recorder = record_figure(lambda axes: axes.text(300, 300, "Ann"), bbox_inches="tight")
    assert max(Image.open(io.BytesIO(base64.b64decode(recorder.render_preview()))).size) <= 1400


@pytest.mark.parametrize("options", [{}, {"bbox_inches": "tight"}])
def test_requested_preview_is_sharp_and_shows_the_figure_as_it_was_saved(options, monkeypatch):
    monkeypatch.setattr("selfcheck.figures.MAX_REDRAW_SECONDS", float("inf"))
    recorder, figure = Recorder(), Figure()
    recorder.draws_preview = True
    with recorder.record_figures():
        figure.subplots().set_facecolor("red")
        figure.savefig(io.BytesIO(), format="pdf", metadata={"Author": "Ann"}, **options)
        figure.clear()
    image = Image.open(io.BytesIO(base64.b64decode(recorder.render_preview())))
    assert 1100 <= image.width <= 1200 and image.getpixel((550, 400))[:3] == (255, 0, 0)
    assert len(recorder.drawings) == 1


@pytest.mark.parametrize("save_count", [1, 3])
def test_preview_has_ticks_and_changes_no_drawing(save_count, monkeypatch):
    monkeypatch.setattr("selfcheck.figures.MAX_REDRAW_SECONDS", float("inf"))
    drawings = []
    for draws_preview in (False, True):
        recorder, axes = Recorder(), Figure().subplots()
        recorder.draws_preview = draws_preview
        axes.plot([1, 2, 3])
        axes.tick_params(labelcolor="red")
        with recorder.record_figures():
            for _ in range(save_count):
                axes.figure.savefig(io.BytesIO(), format="pdf")
        drawings.append(recorder.drawings)
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(recorder.render_preview()))), int)
    assert (pixels[..., 0] - pixels[..., 1]).max() > 128
    assert drawings[0] == drawings[1]


def test_preview_of_noise_fits_the_size_limit(monkeypatch):
    monkeypatch.setattr("selfcheck.figures.MAX_REDRAW_SECONDS", float("inf"))
    recorder, figure = Recorder(), Figure()
    recorder.draws_preview = True
    figure.subplots().imshow(np.random.default_rng(0).random((800, 800, 3)))
    with recorder.record_figures():
        figure.savefig(io.BytesIO(), format="png", pil_kwargs={"optimize": True})
    assert 0 < len(base64.b64decode(recorder.render_preview())) <= MAX_PREVIEW_BYTES


@pytest.mark.parametrize(
    "configure",
    [
        lambda axes: None,
        lambda axes: axes.set(xscale="log", yscale="symlog", xlim=(300, 0.1)),
        lambda axes: axes.set(xlim=(1e6, 1e6 + 1), ylim=(0.1, 0.3)),
        lambda axes: axes.set_xticks([0, 1, 2, 99], ["a", "", "c", "d"]),
        lambda axes: axes.tick_params(labelbottom=False, labelleft=False, labelright=True),
        lambda axes: axes.yaxis.set_visible(False),
        lambda axes: axes.set_axis_off(),
    ],
)
def test_ticks_are_those_that_matplotlib_draws(configure):
    def draw(axes):
        axes.plot([1, 2, 3])
        configure(axes)

    panel, texts = record_panel(draw), []
    draw(axes := Figure(dpi=72).subplots())
    with patch_attributes([(RendererAgg, "draw_text", lambda *args, **_: texts.append(args[4]))]):
        axes.figure.savefig(io.BytesIO(), format="raw")
    offset_text = axes.xaxis.get_offset_text().get_text()
    assert [text for _, text in panel.x.ticks + panel.y.ticks] == [t for t in texts if t != offset_text]


@pytest.mark.parametrize("projection", ["3d", "polar", "hammer"])
def test_other_projections_and_colorbars_can_be_saved(projection):
    def draw(axes):
        axes.figure.add_subplot(222, projection=projection, title="Other").plot([0, 1], [0, 1])
        axes.figure.colorbar(axes.scatter([1, 2], [3, 4], c=[0, 1]))
        axes.secondary_xaxis("top")

    assert record_panel(draw, bbox_inches="tight").series == [[(1, 3), (2, 4)]]


def test_savefig_errors_propagate():
    with pytest.raises(ValueError, match="nope"):
        record_figure(lambda axes: axes.set_title(r"$\nope$"))


def test_matplotlib_is_imported_only_by_the_recorded_code():
    code = """
import io, sys
from selfcheck.figures import Recorder
recorder = Recorder()
with recorder.record_figures():
    recorder.reset()
    assert recorder.render_preview() == "" and "matplotlib" not in sys.modules
    import matplotlib.pyplot as plt
    plt.title("late")
    plt.savefig(io.BytesIO())
    plt.show()
assert recorder.drawings[0].panels[0].title == "late" and not plt.get_fignums()
assert plt.show.__module__ == "matplotlib.pyplot"
"""
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3], check=True)
