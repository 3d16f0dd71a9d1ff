"""Parses the time of day in a timestamp, in 24-hour format or with a word such as "PM"."""

import re
from datetime import timedelta
from functools import lru_cache

from given.chat.names import clean_name

CLOCK_FORMATS = ("12", "24")
TIME = r"(?<!\d)(\d\d?)(?:[:.]|[^\S\n]?h[^\S\n]?)(\d\d)(?:(?:[:.]|[^\S\n]min[^\S\n])(\d\d))?"

# Words for a part of the day, without dots and spaces, keyed by the first hour of their 12-hour range.
_PERIOD_WORDS = {
    0: """am morning vorm morgens vormittags mañana madrugada manhã matin mattina 上午 凌晨 清晨
        早上 午前 오전 새벽 아침 ص صباحًا فجرًا قظ قبلازظهر صبح بامداد לפנה״צ בבוקר öö πμ дп утра de
        dop fm ap sa pg pagi subuh सुबह पूर्वाह्न ก่อนเที่ยง vm pd rn ກ່ອນທ່ຽງ priekšp
        priešpiet претпл to ጥዋት sf wd 朝 الصباح""",
    10: "noon midday mittags mediodía midi 中午 정오 ظهرًا ظهر בצהריים siang tengahhari 昼 दोपहर дня",
    12: """pm afternoon evening nachm nachmittags abends tarde soir après-midi pomeriggio
        sera 下午 傍晚 午後 오후 저녁 م مساءً بظ بعدازظهر عصر אחה״צ בערב ös μμ пп вечера du odp em ip
        ch ptg petang sore शाम अपराह्न หลังเที่ยง nm md in ຫຼັງທ່ຽງ pēcp popiet попл pop tk
        ከሰዓት ym wb 夕方 بعدالظهر""",
    18: """night midnight nachts noche noite nuit notte 晚上 夜 夜中 真夜中 午夜 半夜 밤
        ليلاً شب בלילה malam रात ночи""",
}
_PERIODS = {word: hour for hour, words in _PERIOD_WORDS.items() for word in words.split()}
_FILLERS = {"", "at", "à", "às", "um", "uhr", "kl", "klo", "h", "s", "г", "ч", "р", "น", "be", "ah", "هـ"}
_CLOCK_PARTS = re.compile(rf"(.*?){TIME}(.*)")

# Matches any of these words, longest first, with or without dots and spaces as in "p. m."
CLOCK_WORD = "|".join(
    r"[. \xa0\u202f]{0,2}".join(word) for word in sorted({*_PERIODS, *_FILLERS} - {""}, key=len, reverse=True)
)


def parse_clock(clock: str) -> tuple[timedelta | None, str]:
    """Return the time of day in `clock` (None if invalid) and its format: "12", "24" or unknown words."""
    before, *numbers, after = _CLOCK_PARTS.findall(clock)[0]
    hour, minute, second = (int(number or 0) for number in numbers)
    start, clock_format = _parse_period(before, after)
    if start is not None and hour <= 12:
        hour = (start + (hour - start) % 12) % 24
    if hour > 23 or minute > 59 or second > 59:
        return None, clock_format
    return timedelta(0, 3600 * hour + 60 * minute + second), clock_format


@lru_cache(256)
def _parse_period(before: str, after: str) -> tuple[int | None, str]:
    sides = [re.split(r"[\s.,،]+", clean_name(side).lower()) for side in (after, before)]
    for words in sides:
        for index in range(len(words)):  # "p. m." is "pm", and "in the evening" is "evening"
            if (period := "".join(words[index:])) in _PERIODS:
                return _PERIODS[period], "12"
    return None, " ".join(word for words in sides for word in words if word not in _FILLERS) or "24"
