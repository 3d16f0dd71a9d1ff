"""Converts the JSON of formats 1 and 2 to the current format. `stored_scoring` adds their weights."""

import re
from typing import Any

type Document = dict[str, Any]
OLD_FORMATS = (1, 2)


def migrate_record(record: Document) -> Document:
    if record["format"] == 1:  # it had one fingerprint and one list of notes for the whole submission
        fingerprint = record["fingerprint"] | {"work": record["fingerprint"]["submission"]}
        record["fingerprints"] = dict.fromkeys(record.get("exercises", {}), fingerprint)
    for result in record.get("exercises", {}).values():
        result["notes"] = result.get("notes", []) + record.get("notes", [])
        for failure in filter(None, (check.get("failure") for check in result["checks"])):
            if match := re.match(r"(\w+): ", failure.get("problem", "")):
                failure |= {"kind": "exception", "error_type": match[1]}
    return record | {"format": 3}


def migrate_class_list(class_list: Document) -> Document:
    """Replace the remarks on missing modules with the modules' names."""
    pattern = re.compile(r"No (\w+)\.py was found\.")
    for submission in class_list["submissions"]:
        matches = map(pattern.fullmatch, submission.get("flags", []))
        submission["missing_modules"] = [match[1] for match in matches if match]
        for key in ("notes", "flags"):
            submission[key] = [remark for remark in submission.get(key, []) if not pattern.fullmatch(remark)]
    return class_list | {"format": 3, "is_migrated": True}
