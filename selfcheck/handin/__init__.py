"""Packs a student's work, and checks it from a notebook."""
