"""Runs the checks on submissions. Student code runs only inside `autograder.sandbox`."""
