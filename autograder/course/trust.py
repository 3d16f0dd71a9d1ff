"""Records the courses that this user created or named. Course code runs unconfined, so only those run."""

import hashlib
import secrets
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from autograder.course import BUNDLED, Course, find_default_course, load_course
from autograder.course.releases import replace_retired_weights
from autograder.errors import UsageError

TOKEN_FILE = Path("grading", ".course-token")  # never handed out; it lets a course be moved or copied


def load_trusted_course(
    course_directory: Path | None, rubric_file: Path | None = None, parts: list[int] | None = None
) -> Course:
    """Return the course in `course_directory`, or else the default course if it is trusted."""
    course = load_course(course_directory or find_default_course(), rubric_file, parts)
    (trust_course if course_directory else require_trusted)(course.root)
    return replace_retired_weights(course)


def trust_course(directory: Path) -> None:
    """Record that the user has named `directory` as a course."""
    if directory.resolve() != BUNDLED:
        _register_key(bytes(directory.resolve()))


def create_token(directory: Path) -> None:
    """Mark the new course in `directory` as this user's."""
    token = secrets.token_hex().encode()
    (directory / TOKEN_FILE).write_bytes(token)
    _register_key(b"token " + token)


def require_trusted(directory: Path) -> None:
    keys = [bytes(directory.resolve())]
    if (token_file := directory / TOKEN_FILE).is_file():
        keys.append(b"token " + token_file.read_bytes().strip())
    if directory.resolve() != BUNDLED and not any(_get_marker_path(key).exists() for key in keys):
        raise UsageError(
            f"{directory} looks like a course, but you have not made or named it, so none of it was run. "
            "If it is a student's, change to another directory. If it is yours, name it once with "
            "--course DIR."
        )


def _register_key(key: bytes) -> None:
    with suppress(OSError):  # without a writable home directory, --course is needed each time
        _get_marker_path(key).parent.mkdir(parents=True, exist_ok=True)
        _get_marker_path(key).touch()


def _get_marker_path(key: bytes) -> Path:
    return user_state_path("grade") / "courses" / hashlib.sha256(key).hexdigest()
