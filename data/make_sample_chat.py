"""Write sample-chat.txt, a made-up chat: `python data/make_sample_chat.py`.

Its nine invented members fall into three groups, each with its own weekdays and hours.
"""

import random
from datetime import datetime, timedelta
from pathlib import Path

GROUPS: dict[str, list[str]] = {
    "early birds": ["Amara", "Diego", "Greta"],
    "lunch breakers": ["Bruno", "Elif", "Hana"],
    "night owls": ["Chen", "Farid", "Ines"],
}
# Each group's busy weekdays (Monday is 0) and its favourite hour.
HABITS = {"early birds": ({0, 2}, 7.5), "lunch breakers": ({1, 3}, 13.0), "night owls": ({4, 5}, 21.5)}
FIRST_DAY = datetime(2024, 3, 4)
NUM_DAYS = 56
TEXTS = [
    "Who is up for a walk?",
    "Count me in",
    "Can't today, sorry",
    "Running ten minutes late",
    "Same place as last time?",
    "Did anyone find my scarf?",
    "Forecast: rain, again",
    "Good idea 👍",
    "Ha! 😄",
    "See you at the café",
    "To bring:\nwater\na map",
    "<Media omitted>",
]


def make_chat(seed: int = 0) -> str:
    """The text of an Android export."""
    rng = random.Random(seed)
    entries = [
        (FIRST_DAY, "This chat is made up. A program wrote it, and its members do not exist."),
        (FIRST_DAY, 'Amara created group "Walking club"'),
    ]
    for day in (FIRST_DAY + timedelta(days=number) for number in range(NUM_DAYS)):
        for group, members in GROUPS.items():
            weekdays, favourite_hour = HABITS[group]
            chance = 0.6 if day.weekday() in weekdays else 0.08
            for member in members:
                for _ in range(sum(rng.random() < chance for _ in range(10))):
                    hour = rng.gauss(favourite_hour, 1.2) if rng.random() < 0.9 else rng.uniform(7, 23)
                    entries.append((day + timedelta(hours=hour), f"{member}: {rng.choice(TEXTS)}"))
    entries.sort(key=lambda entry: entry[0])
    return "".join(f"{time:%d/%m/%Y, %H:%M} - {line}\n" for time, line in entries)


if __name__ == "__main__":
    Path(__file__).with_name("sample-chat.txt").write_text(make_chat(), encoding="utf-8", newline="\n")
