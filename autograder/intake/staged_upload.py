"""An upload between intake and the store."""

from pathlib import Path

from autograder.store.submission import Submission


class StagedUpload(Submission):
    """Only the fields of Submission are stored."""

    directory: Path  # of the graded files
    earlier_attempts: list[StagedUpload] = []  # in the same download, oldest first
