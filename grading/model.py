"""The live model answers, for the hidden checks and the builders of examples."""

from functools import partial
from pathlib import Path

from autograder.course import load_model

ROOT = Path(__file__).parents[1]
model_answers = partial(load_model, ROOT)
