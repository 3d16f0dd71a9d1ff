"""Parses stamps: the date, time and sender at the start of a message or a notice."""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import TextIO

from given.chat.clocks import CLOCK_FORMATS, CLOCK_WORD, TIME, parse_clock
from given.chat.names import MARKS, clean_name

MAX_MESSAGE_LENGTH = 65_536  # characters; WhatsApp's own limit

_SEPARATOR = rf"[{MARKS}]*[-./年月년월][ \xa0\u202f{MARKS}]*"
_ERA = r"(?:(?:\b[RH]|令和|平成|民國|民国) ?)?"
_DATE = rf"(?P<date>{_ERA}\d{{1,4}}{_SEPARATOR}\d\d?{_SEPARATOR}\d{{1,4}}(?!\d)[日일]?)"
_WORDS = r"[^\d\n:\[\]]{0,30}?"
_CLOCK = rf"(?P<clock>{_WORDS}{TIME}{_WORDS})"
_SENDER = r"(?:(?P<sender>.+?):(?:[ \xa0]|$)(?P<marked>\u200e)?)?"


def _build_patterns(opening: str, clock: str, closing: str) -> list[str]:
    """Return two stamp patterns: one with the date first, and one with the time first."""
    stamps = _DATE + clock, rf"{_CLOCK}(?<!\d){_DATE}[.{MARKS}]*"
    return [rf"(?m)^(?P<lead>[{MARKS}]*){opening}{stamp}{closing}{_SENDER}" for stamp in stamps]


_SEPARATED = [
    *_build_patterns(rf"\[[{MARKS}]*", _CLOCK, r"\] ?"),  # iOS
    *_build_patterns("", _CLOCK, r"[ \xa0](?P<android>[-–])[ \xa0]"),
    *_build_patterns("", _CLOCK, ": "),  # older iOS
]
# If only a space precedes the name, a word after the time belongs to the time only if it is a CLOCK_WORD.
_SPACE = r"[ \t\xa0\u202f]"
_KNOWN_WORDS = rf"{_SPACE}?(?:[a-z]{{1,3}} ){{0,2}}(?i:{CLOCK_WORD})\.?"
_SPACED = _build_patterns("", rf"(?P<clock>{_WORDS}{TIME})", _SPACE)
_SPACED_AFTER_WORD = _build_patterns("", rf"(?P<clock>{_WORDS}{TIME}{_KNOWN_WORDS})", _SPACE)[:1]
_KNOWN_CLOCK = rf"{_WORDS}{TIME}(?:{_KNOWN_WORDS})?\W*"


@dataclass(slots=True)
class Entry:
    """A stamp and the lines up to the next one."""

    date_text: str  # not parsed yet
    time_of_day: timedelta
    user: str  # empty for a notice
    has_ios_mark: bool  # iOS writes U+200E before text that it generates
    stamp_length: int
    utf8: bytes  # one emoji would make a str take four bytes for each character

    @property
    def text(self) -> str:
        return self.utf8.decode()

    @property
    def body(self) -> str:
        return self.utf8.decode()[self.stamp_length :]


def find_first_stamp(text: str) -> re.Match[str] | None:
    """Return the first stamp in `text`, or None. All stamps of an export have the same format."""
    head = text[:MAX_MESSAGE_LENGTH]

    def find_earliest(patterns: list[str]) -> re.Match[str] | None:
        matches = [match for pattern in patterns if (match := re.search(pattern, head))]
        return min(matches, key=lambda match: match.start(), default=None)

    def count_senders(first: re.Match[str] | None) -> int:
        return sum(bool(match["sender"]) for match in first.re.finditer(head)) if first else 0

    separated, spaced = find_earliest(_SEPARATED), find_earliest(_SPACED)
    if not count_senders(spaced):
        return separated
    if separated and spaced and count_senders(separated):
        is_plain = separated.start() <= spaced.start() and re.fullmatch(_KNOWN_CLOCK, separated["clock"])
        if is_plain or count_senders(separated) > 0.75 * count_senders(spaced):
            return separated
    after_word = find_earliest(_SPACED_AFTER_WORD)
    return after_word if count_senders(after_word) > 0.9 * count_senders(spaced) else spaced


def read_entries(file: TextIO) -> list[Entry]:
    """Split `file` into entries at each line whose stamp has the format of the first stamp."""
    first = find_first_stamp(file.read(MAX_MESSAGE_LENGTH))
    if first is None:
        raise ValueError("not a WhatsApp export: expected lines like '30/01/2021, 21:05 - Ann: hello'")
    file.seek(0)
    get_shape, get_clock = cache(_get_date_shape), cache(parse_clock)
    file_shape, (_, file_format) = get_shape(first["date"]), parse_clock(first["clock"])
    is_ios = "android" not in first.re.groupindex
    entries: list[Entry] = []
    continuation = bytearray()
    other_formats: Counter[str] = Counter()
    for line in file:
        if match := first.re.match(line):
            lead, day, clock, sender, mark = match.group("lead", "date", "clock", "sender", "marked")
            time, clock_format = get_clock(clock)
            if time is not None and get_shape(day) == file_shape:
                if clock_format == file_format:
                    if continuation:
                        entries[-1].utf8 += continuation
                        continuation.clear()
                    user, has_mark = clean_name(sender or ""), bool(mark and is_ios and not lead)
                    entries.append(Entry(sys.intern(day), time, user, has_mark, match.end(), line.encode()))
                    continue
                other_formats[clock_format] += 1
        if entries:
            continuation += line.encode()
    if entries:
        entries[-1].utf8 += continuation
    _check_clock_formats(entries, file_format, other_formats)
    return entries


def _check_clock_formats(entries: list[Entry], file_format: str, other_formats: Counter[str]) -> None:
    formats = [name for name, count in other_formats.items() if count > max(2, len(entries) / 100)]
    if all(entry.time_of_day < timedelta(hours=13) for entry in entries):  # else it is a 24-hour clock
        formats.append(file_format)
    for name in formats:
        if name not in CLOCK_FORMATS:
            raise ValueError(f"unknown word {name!r} in a timestamp; export with a 24-hour clock")


def _get_date_shape(day: str) -> str:
    return re.sub(r"\d\d?", "n", re.sub(r"\d{3,}", "y", re.sub(rf"{_ERA}|[{MARKS}]", "", day)))
