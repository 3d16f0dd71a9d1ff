"""Git classrooms: a clone for each student, named `<assignment>-<username>`, and their rosters."""

from autograder.files.entries import Entry
from autograder.platforms.base import Listing, Platform, Upload, find_common_prefix
from autograder.platforms.sheet import Row, Sheet
from autograder.store.submission import Submission
from selfcheck.text import printable


class GitRoster(Sheet):
    def is_recognized(self) -> bool:
        return self.table.has_columns("github username") or self.table.has_columns("github id", "username")

    def get_platform_ids(self) -> dict[int, str]:
        return self.table.get_cells("github username", "username")

    def parse_rows(self, column: int) -> list[Row]:
        """Return the rows, named by the instructor's `identifier` column. `name` is only a profile name."""
        rows, identifiers = super().parse_rows(column), self.table.get_cells("identifier")
        for row in rows:
            row.alias, row.person.name = row.person.name, identifiers[row.line] or row.person.name
        return rows


class Git(Platform):
    key, title, sheet = "git", "git", GitRoster
    has_distinctive_names, has_complete_downloads = False, True
    feedback_steps = (
        "Unzip feedback.zip, which has a directory per clone, and push the reports with the recipe under "
        "'Git classrooms' in docs/platforms.md."
    )

    def uploads(self, listing: Listing) -> list[Upload]:
        clones = [entry for entry in listing.entries if find_git_directory(entry)]
        prefix = listing.name.removesuffix("submissions")
        if not (prefix.endswith("-") and all(clone.name.startswith(prefix) for clone in clones)):
            first_segments = tuple({clone.name.partition("-")[0] + "-" for clone in clones})
            similar_names = [name for name in listing.context_names if name.startswith(first_segments)]
            prefix = find_common_prefix([*similar_names, *(clone.name for clone in clones)], "-")
        uploads = []
        for clone in clones:
            user = clone.name.removeprefix(prefix)
            uploads.append(upload := self.create_upload(user, clone.name, user))
            upload.submission.student = printable(clone.name)
            upload.add(clone)
        return uploads

    def feedback_names(self, submission: Submission, rows: list[Row]) -> list[str]:
        return [f"{submission.origin or submission.student}/report.txt"]


def find_git_directory(clone: Entry) -> Entry | None:
    return next((child for child in clone.try_list_children() if child.name == ".git"), None)
