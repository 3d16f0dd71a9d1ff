"""Removes the invisible Unicode marks that phones insert around names and words."""

import re
import unicodedata
from functools import lru_cache

MARKS = "\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff"  # not U+200D, which emoji need
INVISIBLE = re.compile(f"[{MARKS}]")


@lru_cache(4096)
def clean_name(name: str) -> str:
    name = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", INVISIBLE.sub("", name))
    return unicodedata.normalize("NFC", " ".join(name.split()))
