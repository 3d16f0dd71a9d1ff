"""Reads directories, zips and sheets, and writes files."""
