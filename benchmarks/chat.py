"""Benchmarks the chat reader against whatstk, on a synthetic chat of any size."""

import gc
import random
import tempfile
import time
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path

from whatsapp import WhatsAppChat

USERS = [f"{first} {last}" for first in ("Ann", "Björn", "Chloé", "Dev", "Emeka", "芳") for last in "KLMNO"]
WORDS = ["ok", "see", "you", "at", "the", "station", "tomorrow", "18:30", "café", "why?", "note:", "😄"]
MAX_TIME_SPAN = timedelta(days=3000)


def write_chat(path: Path, message_count: int, seed: int) -> None:
    """Write an Android export of `message_count` messages, some media or multiline, plus notices."""
    rng = random.Random(seed)
    activity = list(accumulate(1 / rank for rank in range(1, len(USERS) + 1)))
    mean_gap = min(timedelta(minutes=30), MAX_TIME_SPAN / max(message_count, 1))
    now = datetime(2016, 1, 28, 9)
    with Path(path).open("w", encoding="utf-8") as file:
        for user in rng.choices(USERS, cum_weights=activity, k=message_count):
            now += mean_gap * rng.expovariate(1)
            prefix = f"{now:%d/%m/%Y, %H:%M} - "
            if rng.random() < 0.005:
                file.write(f"{prefix}{user} added {rng.choice(USERS)}\n")
            lines = [rng.choices(WORDS, k=rng.randint(1, 16)) for _ in range(3 if rng.random() < 0.05 else 1)]
            text = "<Media omitted>" if rng.random() < 0.08 else "\n".join(map(" ".join, lines))
            file.write(f"{prefix}{user}: {text}\n")


def compare_readers(message_count: int) -> dict[str, float]:
    """Return the CPU seconds that each reader takes on the same file, excluding imports."""
    from whatstk import df_from_whatsapp

    readers = {
        "ours": lambda path: WhatsAppChat(path).messages,
        "whatstk": lambda path: df_from_whatsapp(str(path), max_size=None),
    }
    seconds = {}
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "chat.txt")
        write_chat(path, message_count, seed=0)
        for name, read in readers.items():
            gc.collect()  # exclude earlier garbage from the timing
            start = time.process_time()
            read_count = len(read(path))
            seconds[name] = time.process_time() - start
            if read_count < message_count:
                raise RuntimeError(f"{name} read only {read_count} of {message_count} messages")
    return seconds
