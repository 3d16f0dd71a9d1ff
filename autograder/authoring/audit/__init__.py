"""Measures the checks on sample solutions whose expected grade is known."""
