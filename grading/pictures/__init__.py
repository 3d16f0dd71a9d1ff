"""Draws the lessons' pictures with the model answers: `python -m grading.pictures`."""
