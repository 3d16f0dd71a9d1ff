"""Undoes a change by appending its inverse, so that the history loses nothing."""

from collections.abc import Iterator

from autograder.store.marks_log import Change, Key, MarksLog, Value
from autograder.web.editor import RefusedEdit


def iterate_history(log: MarksLog) -> Iterator[tuple[Change, bool]]:
    """Yield each change, newest first, with whether it is undone. An undo can itself be undone."""
    undone_ids = set()
    for change_id in sorted(log.changes, reverse=True):
        change, is_undone = log.changes[change_id], change_id in undone_ids
        if change.undoes and not is_undone:
            undone_ids.add(change.undoes)
        yield change, is_undone


def find_last_change(log: MarksLog, marker: str) -> Change | None:
    """Return the newest change of `marker` that is in force, other than an undo."""
    changes = (change for change, is_undone in iterate_history(log) if not (is_undone or change.undoes))
    return next((change for change in changes if change.marker.casefold() == marker.casefold()), None)


def undo_change(log: MarksLog, marker: str, change: Change) -> None:
    """Restore the values from before `change`. Refuse if that would discard a later change."""
    if any(other is change and is_undone for other, is_undone in iterate_history(log)):
        raise RefusedEdit("That change is undone already.")
    values: dict[Key, Value | None] = {}
    for entry in (entry for entry in change.entries if entry.key.kind != "marker"):
        values[entry.key] = previous = log.get_previous_value(entry)
        if log.get_value(entry.key) not in (entry.value, previous):
            later = log.list_heads(entry.key)[-1].change
            raise RefusedEdit(f"{later.marker} has changed this since. First undo that: {later.action}.")
    for key in (key for key, value in values.items() if key.kind == "criterion" and not value):
        if any(Key("applied", key.item, user, key.name) not in values for user in log.list_users(key.name)):
            raise RefusedEdit("Other students have that criterion by now. To remove it from all, delete it.")
        others = (other for other in log.list_keys("") if other.kind == "criterion" and other != key)
        if any(other.item == key.item and log.get_value(other) for other in others):
            values = {k: value for k, value in values.items() if k.kind != "start"}  # they depend on it
    log.append_change(marker, f"Undid: {change.action}", values, undoes=change.id)
