"""Reads and writes class.json and the records of an output directory."""

import json
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from autograder.errors import UsageError, format_validation_error
from autograder.files.writing import Writer, write_atomically
from autograder.store.migration import OLD_FORMATS, Document, migrate_class_list, migrate_record
from autograder.store.schemas import ClassList, ExerciseResult, Record
from autograder.store.submission import Submission
from selfcheck.text import clip

CLASS_FILE = "class.json"


class CorruptFileError(UsageError):
    """A stored file cannot be read."""


def save_record(root: Path, submission: Submission, record: Record, write: Writer = write_atomically) -> None:
    record.exercises = {number: _sanitize_result(result) for number, result in record.exercises.items()}
    write(get_record_path(root, submission), _encode_json(record))


def load_record(root: Path, submission: Submission) -> Record | None:
    hint = "Repeat `grade run`, which rewrites it."
    return load_stored_file(get_record_path(root, submission), Record, hint, migrate_record)


def save_class(root: Path, class_list: ClassList, write: Writer = write_atomically) -> None:
    write(root / CLASS_FILE, class_list.model_dump_json(indent=1).encode())


def load_class(root: Path) -> ClassList:
    if root.is_file():
        raise UsageError(f"{root} is not a folder. Pass the output directory of `grade run`.")
    hint = "Restore it from a backup. Or delete it and repeat each `grade run`, which reuses the results."
    if class_list := load_stored_file(root / CLASS_FILE, ClassList, hint, migrate_class_list):
        return class_list
    raise UsageError(f"{root} contains no results. Run `grade run SUBMISSIONS --out {root}` first.")


def load_stored_file[Model: BaseModel](
    path: Path, model: type[Model], hint: str, migrate: Callable[[Document], Document] | None = None
) -> Model | None:
    """Return the JSON at `path` as a `model`, or None if it is missing. `hint` ends error messages."""
    try:
        document = from_json(path.read_bytes())
        if migrate and document["format"] in OLD_FORMATS:
            document = migrate(document)
        return model.model_validate(document)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise CorruptFileError(f"{path} cannot be read: {error.strerror}. {hint}") from None
    except ValidationError as error:
        if any(detail["loc"] == ("format",) for detail in error.errors()):
            raise UsageError(f"{path} was written by a newer release. Upgrade to read it.") from None
        raise CorruptFileError(
            f"{path} is damaged ({clip(format_validation_error(error), 100)}). {hint}"
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:  # invalid JSON or old format
        raise CorruptFileError(f"{path} is damaged ({clip(repr(error), 100)}). {hint}") from None


def _sanitize_result(result: ExerciseResult) -> ExerciseResult:
    """Return `result` after a JSON round trip. If that fails, return a fault, to keep the record valid."""
    try:
        return ExerciseResult.model_validate_json(_encode_json(result))
    except Exception as error:
        return ExerciseResult(checks=[], fault=clip(f"Its result cannot be stored: {error!r}", 300))


def _encode_json(model: BaseModel) -> bytes:
    """Return `model` as UTF-8 JSON, with each lone surrogate replaced by a question mark."""
    return json.dumps(model.model_dump(warnings=False), ensure_ascii=False).encode(errors="replace")


def get_record_path(root: Path, submission: Submission) -> Path:
    return root / "records" / f"{submission.slug}.json"
