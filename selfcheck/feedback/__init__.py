"""Turns failed checks into causes, points and text."""
