"""Helpers that several files of checks share."""

from pathlib import Path

ROOT = Path(__file__).parents[2]  # of the course or the handout
