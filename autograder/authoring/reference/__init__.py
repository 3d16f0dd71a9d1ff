"""Generates a course's reference data: the examples, and the known mistakes' results on them."""
