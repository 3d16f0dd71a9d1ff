"""Builds and measures a course: handout, reference outputs, audit and Gradescope."""
