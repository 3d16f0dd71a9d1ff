"""Switches the self-check on."""

import pytest

from selfcheck.plugin import SelfCheck


def pytest_addoption(parser):
    parser.addini("rubric", "the TOML file with the points")


def pytest_configure(config: pytest.Config):
    config.pluginmanager.register(SelfCheck(config))
