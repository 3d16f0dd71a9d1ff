"""Reads a student's files and notebooks, and imports them one statement at a time."""
