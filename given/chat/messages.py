"""Converts the entries of an export to messages. Timestamped lines pasted into a message stay part of it."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import TextIO

from given.chat.dates import parse_dates
from given.chat.names import INVISIBLE
from given.chat.notices import mark_notices
from given.chat.stamps import MAX_MESSAGE_LENGTH, Entry, find_first_stamp, read_entries

_NO_MESSAGES = "no message by a user, only notices or other dated lines"
_BATCH_SIZE = 10_000
_TIME_TOLERANCE = timedelta(days=1)  # time zones and slow delivery can reorder real messages by this much


def read_messages(file: TextIO, date_order: str | None) -> list[tuple[datetime, str, str]]:
    entries = read_entries(file)
    mark_notices(entries)
    if not any(entry.user for entry in entries):
        raise ValueError(_NO_MESSAGES)
    days = parse_dates(entries, date_order)
    entries = _merge_pasted(entries, {i for i, entry in enumerate(entries) if entry.date_text not in days})
    times = [days[entry.date_text] + entry.time_of_day for entry in entries]
    pasted = _find_future_entries(entries, times)
    pasted |= _find_backdated_entries(entries, times, pasted)
    times = [time for index, time in enumerate(times) if index not in pasted]
    entries = _merge_pasted(entries, pasted)
    messages = []
    while entries:  # delete entries in batches, so that the chat is never in memory twice
        for entry, time in zip(entries[:_BATCH_SIZE], times[:_BATCH_SIZE], strict=True):
            text = _extract_text(entry)
            if entry.user:
                messages.append((time, entry.user, text))
        del entries[:_BATCH_SIZE], times[:_BATCH_SIZE]
    return messages


def _extract_text(entry: Entry) -> str:
    text = entry.body.rstrip()
    if len(text) > MAX_MESSAGE_LENGTH and (stamp := find_first_stamp(text)):
        raise ValueError(f"exports in different formats were joined, near {stamp[0]!r}; read each alone")
    return text if text.isascii() else INVISIBLE.sub("", text)


def _merge_pasted(entries: list[Entry], pasted: set[int]) -> list[Entry]:
    """Append each entry whose index is in `pasted` to the preceding entry, and return the other entries."""
    for first in pasted:
        if first > 0 and first - 1 not in pasted:
            end = first
            while end in pasted:
                end += 1
            entries[first - 1].utf8 += b"".join(entry.utf8 for entry in entries[first:end])
    return [entry for index, entry in enumerate(entries) if index not in pasted]


def _find_future_entries(entries: list[Entry], times: list[datetime]) -> set[int]:
    """Return the indices of non-member entries dated over a day after the next one, as in an invitation."""
    counts = Counter(entry.user for entry in entries)
    return {
        index
        for index in range(1, len(entries) - 1)
        if times[index - 1] <= times[index + 1] < times[index]
        and times[index] - times[index + 1] > _TIME_TOLERANCE
        and (not entries[index].user or (counts[entries[index].user] == 1 and times[index] > times[-1]))
    }


def _find_backdated_entries(entries: list[Entry], times: list[datetime], skipped: set[int]) -> set[int]:
    """Return the indices of entries that go back in time because they were pasted, not delivered late."""

    def iter_indices() -> Iterator[int]:
        return (index for index, entry in enumerate(entries) if entry.user and index not in skipped)

    def get_line(index: int) -> bytes:
        return entries[index].utf8.partition(b"\n")[0]

    first = latest = last = next(iter_indices(), -1)
    if first < 0:
        raise ValueError(_NO_MESSAGES)
    runs: dict[int, list[int]] = {}  # keyed by the index of the latest message before the run
    members = set()
    for last in iter_indices():
        if times[last] < times[latest]:
            runs.setdefault(latest, []).append(last)
        else:
            latest = last
            members.add(entries[last].user)

    run_times = {times[run[0]] for run in runs.values()}
    first_seen = {get_line(i): i for i in reversed([i for i in iter_indices() if times[i] in run_times])}
    pasted: set[int] = set()
    for parent, run in runs.items():
        is_quote = first_seen[get_line(run[0])] < parent
        is_external = times[parent] - times[run[0]] > _TIME_TOLERANCE and any(
            times[index] < times[first] or entries[index].user not in members for index in run
        )
        is_within_limit = sum(len(entry.text) for entry in entries[run[0] : run[-1]]) < MAX_MESSAGE_LENGTH
        # If the run lasts to the end of the chat, the timestamp of `parent` may be the wrong one.
        is_clock_error = run[-1] == last and (len(run) > parent + 1 or times[parent - 1] < times[run[0]])
        if (is_quote or is_external) and is_within_limit and not is_clock_error:
            pasted.update(range(run[0], run[-1] + 1))
    return pasted
