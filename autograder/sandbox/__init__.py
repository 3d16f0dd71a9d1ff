"""Runs student code. Only `forkserver` and its imports are loaded in the same process as that code."""
