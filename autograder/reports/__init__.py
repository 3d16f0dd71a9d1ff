"""Renders the report of each student, the class page and the command summary."""
