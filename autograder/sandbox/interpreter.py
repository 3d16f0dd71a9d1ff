"""Initialization that runs once in the fork server instead of in every worker."""

import importlib
import io
import os
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import threadpoolctl

from autograder.sandbox.settings import Settings
from selfcheck.execution.runtime_patches import RUNTIME_PATCHES, patch_attributes
from selfcheck.figures import Recorder
from selfcheck.loading import libraries
from selfcheck.loading.dependencies import classify_statements, iter_external_names
from selfcheck.loading.statements import read_source, split_statements


def preload_libraries(settings: Settings) -> None:
    warnings.simplefilter("ignore")
    threadpoolctl._HAS_PROCFS = False  # scikit-learn uses it, and a worker cannot read /proc/self/maps
    np.linalg.svd(np.ones((200, 200)) @ np.ones((200, 200)))  # allocate BLAS buffers before the memory limit
    for name in ["selfcheck.text", *settings.preload]:  # given code may import the first, but not read it
        with suppress(Exception):  # an exercise that needs it reports the error
            importlib.import_module(name)
    names = list(map(libraries.parse_distribution_name, settings.libraries))
    for name in names:
        libraries.list_packages(name)
    if "pandas" in names:  # a DataFrame among the arguments would import it within the call's time limit
        importlib.import_module("pandas")
    if "matplotlib" in names or (settings.is_lab and "matplotlib" in sys.modules):
        _warm_up_matplotlib()
    with patch_attributes(RUNTIME_PATCHES):  # some of the patched attributes are imported lazily
        pass
    exec(settings.warm_up_source, {})


def set_up_scratch_directory(directory: Path, given_directory: Path) -> None:
    """Point HOME and TMPDIR at `directory`, and precompile the given modules under their paths in it."""
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(directory)
    for file in given_directory.rglob("*.py"):
        path = directory / file.relative_to(given_directory)
        nodes = [statement.node for statement in split_statements(read_source(file), str(path))]
        classify_statements(nodes, set(iter_external_names(nodes)))


def _warm_up_matplotlib() -> None:
    from matplotlib import font_manager, get_data_path, pyplot

    fonts = font_manager.fontManager  # only the bundled fonts are readable, and identical on every host
    fonts.ttflist = [font for font in fonts.ttflist if font.fname.startswith(get_data_path())]
    with (recorder := Recorder()).record_figures():
        figure, axes = pyplot.subplots()
        axes.scatter([0, 1], [0, 1])
        axes.annotate("text", (0, 0))
        for file_format in ("pdf", "png"):
            figure.savefig(io.BytesIO(), format=file_format, bbox_inches="tight")
        recorder.render_preview()
        recorder.reset()
