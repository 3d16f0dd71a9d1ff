"""Runs a lab: a notebook whose questions were written for Otter-Grader or nbgrader."""
