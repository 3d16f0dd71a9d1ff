"""Computes grades from stored results, the roster, the deadline and overrides, and builds upload.csv."""
