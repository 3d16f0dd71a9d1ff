"""Calls student code under the course's limits, and describes the outcome."""
