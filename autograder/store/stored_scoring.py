"""Keeps an output directory's points and weights, so that only the instructor's edits change them.

A course that is upgraded with the autograder records each release's scoring in grading/releases/. Its
rubric's differences from the newest release are the instructor's edits. In other rubrics, all changes are.
"""

from autograder.course.releases import Settings
from autograder.course.rubric import dump_rubric, validate_rubric
from autograder.store.schemas import ExerciseResult, Fingerprint, StoredScoring, WeightTable
from selfcheck.rubric import Rubric

SCORING_SETTINGS = {"parts", "hidden_share", "exercises", "manual"}


def create_scoring(rubric: Rubric, releases: dict[str, Settings]) -> StoredScoring:
    """Return the scoring of a directory that uses `rubric` unchanged."""
    return StoredScoring(rubric=rubric, last_read=_get_scoring(rubric), release=next(reversed(releases), ""))


def migrate_scoring(rubric: Rubric, releases: dict[str, Settings]) -> StoredScoring:
    """Return the scoring of a directory of format 1 or 2, without the instructor's edits."""
    old_releases = [settings for settings in releases.values() if settings.get("last_format", 3) < 3]
    if not old_releases:
        return create_scoring(rubric, releases)
    tables = [
        WeightTable(release="", weights=_get_weights(settings), check_names=settings.get("check_names", {}))
        for settings in old_releases
    ]
    return StoredScoring(rubric=_replace_scoring(rubric, old_releases[-1]), weight_tables=tables)


def apply_rubric_edits(scoring: StoredScoring, rubric: Rubric, releases: dict[str, Settings]) -> None:
    """Apply to `scoring` what the instructor has changed in `rubric` since it was last read."""
    release, current = next(reversed(releases), ""), _get_scoring(rubric)
    is_upgraded = release and release != scoring.release
    previous = _get_scoring(_replace_scoring(rubric, releases[release])) if is_upgraded else scoring.last_read
    for table in scoring.weight_tables:
        table.weights = _merge_changes(table.weights, _get_weights(previous), _get_weights(current))
    merged = _merge_changes(_get_scoring(scoring.rubric), previous, current)
    # The weights in `rubric` apply to the currently installed checks.
    scoring.rubric = _replace_scoring(rubric, merged).replace_weights(_get_weights(current))
    scoring.last_read, scoring.release = current, release


def record_weights(scoring: StoredScoring, rubric: Rubric, release: str) -> None:
    """Store the weights of `rubric` for the results that `release` is about to produce."""
    table = WeightTable(release=release, weights=_get_weights(_get_scoring(rubric)))
    scoring.weight_tables = [*(other for other in scoring.weight_tables if other.release != release), table]


def find_weights(
    scoring: StoredScoring, number: str, result: ExerciseResult, fingerprint: Fingerprint
) -> dict[str, int]:
    """Return the weights for `result`. In formats 1 and 2, its check names identify the release."""
    names = {check.name for check in result.checks}
    for table in scoring.weight_tables:
        is_match = table.release == fingerprint.release and names <= set(table.check_names.get(number, names))
        if is_match and number in table.weights:
            return table.weights[number]
    return scoring.rubric.exercises[number].weights


def _merge_changes(base: Settings, before: Settings, after: Settings) -> Settings:
    """Return `base` with each value that differs between `before` and `after`, at any depth."""
    merged = {key: value for key, value in base.items() if key in after or key not in before}
    for key, value in after.items():
        if all(isinstance(settings.get(key), dict) for settings in (base, before, after)):
            merged[key] = _merge_changes(base[key], before[key], value)
        elif value != before.get(key):
            merged[key] = value
    return {key: merged[key] for key in after if key in merged} | merged  # in the order of `after`


def _get_scoring(rubric: Rubric) -> Settings:
    return {name: value for name, value in dump_rubric(rubric, "json").items() if name in SCORING_SETTINGS}


def _get_weights(settings: Settings) -> dict[str, dict[str, int]]:
    return {number: exercise.get("weights", {}) for number, exercise in settings["exercises"].items()}


def _replace_scoring(rubric: Rubric, settings: Settings) -> Rubric:
    scoring = {name: value for name, value in settings.items() if name in SCORING_SETTINGS}
    return validate_rubric(dump_rubric(rubric) | scoring)
