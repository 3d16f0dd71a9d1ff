"""Shared fixtures, and the execution order of the test files."""

import gc
import os
import tempfile

import pytest

from autograder.tests.gradebook_support import graded  # noqa: F401

# The slowest files start first, so that parallel workers finish at about the same time.
SLOWEST_FILES = (
    "recipes",
    "handout",
    "runs",
    "agreement",
    "runtime_errors",
    "courses",
    "malformed_results",
    "loading",
    "replies",
)


def pytest_configure(config):
    """Use a temporary XDG_STATE_HOME, so that tests do not modify the user's list of trusted courses."""
    state_directory = tempfile.TemporaryDirectory()
    config.add_cleanup(state_directory.cleanup)
    os.environ["XDG_STATE_HOME"] = state_directory.name


@pytest.fixture(autouse=True)
def assert_nothing_stays_frozen():
    """Fail the test that leaves objects in gc.freeze: Hypothesis would warn in an unrelated, later test."""
    frozen_count = gc.get_freeze_count()
    yield
    assert gc.get_freeze_count() <= frozen_count


def pytest_addoption(parser):
    parser.addoption("--whole-catalogue", action="store_true", help="test_agreement.py grades every entry")


def pytest_collection_modifyitems(items):
    ranks = {f"test_{name}": rank for rank, name in enumerate(SLOWEST_FILES, -len(SLOWEST_FILES))}
    items.sort(key=lambda item: ranks.get(item.path.stem, 0))
