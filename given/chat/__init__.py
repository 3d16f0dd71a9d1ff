"""Given: a chat, and the counts of its messages."""

import zipfile
import zlib
from pathlib import Path

import numpy as np

from given.chat.dates import DATE_ORDERS
from given.chat.files import open_export
from given.chat.messages import read_messages


class WhatsAppChat:
    """The messages of an export, without WhatsApp's notices ("Ann added Bob").

    `messages` lists (time, user, text) in file order; `usernames` and `days` are sorted.
    `date_order` is "dmy", "mdy", "ymd" or "ydm", and is needed only if the file's dates are ambiguous.
    A file that cannot be read as a chat raises ValueError.
    """

    def __init__(self, path: str | Path, *, date_order: str | None = None) -> None:
        if date_order not in (None, *DATE_ORDERS):
            raise ValueError(f"date_order must be one of {DATE_ORDERS}, not {date_order!r}")
        try:
            with open_export(Path(path)) as file:
                self.messages = read_messages(file, date_order)
        except UnicodeDecodeError as error:
            raise ValueError(f"{path}: not UTF-8 text; use the file as WhatsApp exported it") from error
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise ValueError(f"{path}: the zip is damaged or encrypted ({error})") from error
        except OSError as error:
            raise ValueError(f"{path}: cannot read a .txt or .zip here ({error.strerror})") from error
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        self.usernames = sorted({user for _, user, _ in self.messages})
        self.days = sorted({time.date() for time, _, _ in self.messages})
        self.num_interventions = len(self.messages)


def user_interventions(chat: WhatsAppChat, period: str) -> np.ndarray:
    """Return message counts: one row per user, and one column per active day or hour (see `period`)."""
    if period == "days":
        day_columns = {day: column for column, day in enumerate(chat.days)}
        width, columns = len(chat.days), (day_columns[time.date()] for time, _, _ in chat.messages)
    elif period == "hours":
        width, columns = 24, (time.hour for time, _, _ in chat.messages)
    else:
        raise ValueError(f'period must be "days" or "hours", not {period!r}')
    user_rows = {user: row for row, user in enumerate(chat.usernames)}
    counts = np.zeros((len(user_rows), width), dtype=int)
    rows = (user_rows[user] for _, user, _ in chat.messages)
    np.add.at(counts, (np.fromiter(rows, np.int32), np.fromiter(columns, np.int32)), 1)
    return counts
