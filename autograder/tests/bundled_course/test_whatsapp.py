"""Tests of the chat reader, on synthetic exports."""

import runpy
import tracemalloc
import zipfile
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import AgglomerativeClustering

from benchmarks.chat import write_chat
from whatsapp import WhatsAppChat, user_interventions

DATA = Path(__file__).parents[3] / "data"
FIRST = "23/04/2022, 18:40 - Mia: one\n"
LAST = "25/04/2022, 07:15 - Raj: two\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("chat") / "chat.txt"

    def read(text, **options):
        path.write_bytes(text.encode())
        return WhatsAppChat(path, **options)

    return read


def get_user_texts(chat):
    return [(user, text) for _, user, text in chat.messages]


def make_export(dates):
    return "".join(f"{day}, 10:00 - Mia: hello\n" for day in dates.split())


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(
    layout=st.sampled_from(["{0}, {1} - ", "[{0} {1}] ", "{0}, {1}: ", "[{1}, {0}] ", "{1} {0} - "]),
    fields=st.sampled_from(["{d} {m} {y}", "{m} {d} {y}", "{d:02} {m:02} {Y}", "{m} {d} {Y}", "{Y} {m} {d}"]),
    separator=st.sampled_from(["/", ".", "-", ". ", "\u200f/"]),
    clock=st.sampled_from(["{H:02}:{M:02}", "{H}.{M:02}", "{h}:{M:02}:00\u202f{p}", "{p} {h}:{M:02}"]),
    periods=st.sampled_from([("AM", "PM"), ("a.\xa0m.", "p.\xa0m."), ("오전", "오후"), ("ÖÖ", "ÖS")]),
    zero=st.sampled_from("0٠۰०০"),
    newline=st.sampled_from(["\n", "\r\n"]),
    start=st.dates(date(2012, 1, 1), date(2024, 1, 1)),
    entries=st.lists(
        st.tuples(
            st.integers(0, 5000),
            st.sampled_from(["Mia", "Raj :)", "+44 7700 900123", "小林", 'Al "Ace" Roy']),
            st.text('ab1/:-"é😄 \n', max_size=20).map(str.rstrip),
        ),
        min_size=1,
        max_size=8,
    ),
)
def test_generated_chats_round_trip(
    read, layout, fields, separator, clock, periods, zero, newline, start, entries
):
    digits = {ord("0") + digit: ord(zero) + digit for digit in range(10)}
    time, messages, export = datetime(start.year, start.month, 28), [], ""
    for minutes, user, text in entries:
        time += timedelta(minutes=minutes)
        day = fields.replace(" ", separator).format(d=time.day, m=time.month, y=time.year % 100, Y=time.year)
        hour = clock.format(H=time.hour, h=time.hour % 12 or 12, M=time.minute, p=periods[time.hour >= 12])
        export += layout.format(day, hour).translate(digits) + f"{user}: {text}\n"
        messages.append((time, user, text))
    try:
        assert read(export.replace("\n", newline)).messages == messages
    except ValueError as error:
        assert "date_order" in str(error) and all(time.day <= 12 for time, _, _ in messages)


@pytest.mark.parametrize(
    "stamp",
    [
        "2022. 4. 23. 오후 6:40",
        "2022년 4월 23일 오후 6:40",
        "2022年4月23日 午後6:40",
        "2022. 04. 23. du. 6:40",
        "23.4.2022 klo 18.40",
        "23.04.22 г., 18:40 ч.",
        "2022-04-23, 18 h 40",
        "23/04/2022 à 18:40",
        "23.04.22, 6:40 abends",
        "23/4/22, 6:40 de la tarde",
        "23/4/22, शाम 6:40",
        "6:40 CH 23/4/22",
        "23/4/65 18:40 น.",
        "23/4/2565 BE, 18:40",
        "۱۴۰۱/۲/۳،\u200f ۱۸:۴۰",
        "22/9/1443 هـ، 6:40 م",
        "R4/04/23 18:40",
        "民國111/4/23 晚上6:40",
    ],
)
def test_localized_stamps(read, stamp):
    assert read(f"{stamp} - Mia: one").messages == [(datetime(2022, 4, 23, 18, 40), "Mia", "one")]


@pytest.mark.parametrize(
    "clock", ["18:40:00", "6:40 PM", "6:40\u202fp.\xa0m.", "6:40 de la tarde", "18.40 Uhr", "오후 6:40"]
)
def test_stamps_without_a_dash(read, clock):
    lines = ["Md Ali: note: one\nmore", "Md Ali added Raj", "Raj: a - b", "Mia - work: three"]
    chat = read("".join(f"23. 4. 2022. {clock} {line}\n" for line in lines))
    assert get_user_texts(chat) == [("Md Ali", "note: one\nmore"), ("Raj", "a - b"), ("Mia - work", "three")]
    assert {time for time, _, _ in chat.messages} == {datetime(2022, 4, 23, 18, 40)}


@pytest.mark.parametrize("fragment", ["a:", ":", " ", "1", "1/", "(", "\u200e", "1/1/22 1:11 ", "a added "])
def test_long_lines_are_read(read, fragment):
    chat = read(f"{FIRST}{fragment * 5000}\n24/04/2022, 09:00 - {fragment * 200_000}x\n{LAST}")
    assert get_user_texts(chat)[-1] == ("Raj", "two")


def test_periods_around_noon_and_midnight(read):
    clocks = ["凌晨12:10", "清晨5:10", "中午12:10", "下午1:10", "晚上11:10"]
    chat = read("".join(f"2022/4/23 {clock} - Mia: one\n" for clock in clocks))
    assert [time.hour for time, _, _ in chat.messages] == [0, 5, 12, 13, 23]


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        ("3/4/22 3/25/22", date(2022, 3, 4)),
        ("3/4/22 25/4/22", date(2022, 4, 3)),
        ("11/3/22 2/4/22", date(2022, 3, 11)),  # month first, time would run backwards
        ("3/11/22 4/2/22", date(2022, 3, 11)),
        ("22/03/14 22/03/15", date(2022, 3, 14)),
        ("14/03/22 15/03/22", date(2022, 3, 14)),
        ("5/5/22", date(2022, 5, 5)),
        ("2022/03/04 2022/25/04", date(2022, 4, 3)),
        ("2022/11/03 2022/02/04", date(2022, 3, 11)),
        ("22/03/04 22/25/04", date(2022, 4, 3)),
        ("2022/03/04 2022/03/09", date(2022, 3, 4)),
        ("2022-03-04 2022-05-04", date(2022, 3, 4)),
    ],
)
def test_date_order_is_detected_from_whole_file(read, dates, first):
    assert read(make_export(dates)).days[0] == first


def test_ambiguous_dates_require_date_order(read):
    text = make_export("3/4/22 5/6/22")
    with pytest.raises(ValueError, match=r"'3/4/22'.*date_order="):
        read(text)
    assert read(text, date_order="dmy").days == [date(2022, 4, 3), date(2022, 6, 5)]
    assert read(text, date_order="mdy").days == [date(2022, 3, 4), date(2022, 5, 6)]


@pytest.mark.parametrize(
    "notice",
    [
        "Mia left",
        'Mia changed the group name from "Trip" to "Trip: day 2"',
        "Zoe pinned a message: tickets",
        "Mia hat den Betreff zu „Plan: B“ geändert.",
        "Zoe te añadió a un grupo de la comunidad: Barrio",
        "Zoe vous a ajouté à un groupe de la communauté\xa0: Quartier",
        "Mia lisäsi sinut ryhmään yhteisössä: Kylä",
        "Miaがグループ名を「旅: 春」に変更しました",
        "Mia changed the description to:\nRules: be kind",
    ],
)
def test_android_notices_are_not_messages(read, notice):
    assert get_user_texts(read(f"{FIRST}24/04/2022, 09:00 - {notice}\n{LAST}")) == [
        ("Mia", "one"),
        ("Raj", "two"),
    ]


def test_repeated_notices_are_not_messages(read):
    notices = "24/04/2022, 09:00 - Mia pinned a message: tickets\n" * 5
    notices += '24/04/2022, 09:00 - Zoe renamed it "Trip: day 2"\n' * 5
    assert read(FIRST + notices + LAST).usernames == ["Mia", "Raj"]


@pytest.mark.parametrize(
    "name", ["Zoe created the group", "the man who came to fix the boiler", "Mia from the gym on the corner"]
)
def test_frequent_sender_is_a_user(read, name):
    assert name in read(FIRST + f"24/04/2022, 09:00 - {name}: hello\n" * 3).usernames


@pytest.mark.parametrize(
    "name",
    [
        *["Mia from the gym", "Ana de la Cruz", "Shaun O'Neil", "Room 1:2", "עדי לוי", 'Al "Ace'],
        *["Mia (group changed 2019)", "Mia changed her number", "Zoe who joined in May", "Léa ajoutée hier"],
    ],
)
def test_unusual_names_are_users(read, name):
    assert get_user_texts(read(f"{FIRST}24/04/2022, 09:00 - {name}: a: b\n"))[1] == (name, "a: b")


def test_ios_keeps_what_users_sent_and_drops_notices(read):
    chat = read(
        "[23.04.22, 18:40:01] Chor: \u200eNachrichten und Anrufe sind verschlüsselt.\n"
        "[23.04.22, 18:40:02] Zoe: \u200eMia hat Zoe hinzugefügt.\n"
        "\u200e[23.04.22, 18:40:03] Mia: \u200eBild weggelassen\n"
        "[23.04.22, 18:40:04] Raj: \u200eDiese Nachricht wurde gelöscht.\n"
    )
    assert get_user_texts(chat) == [("Mia", "Bild weggelassen"), ("Raj", "Diese Nachricht wurde gelöscht.")]


@pytest.mark.parametrize(
    "lines",
    [
        "[24/04/2022, 10:00:00] Zoe: from another phone",
        "4/24/22, 10:00 AM - Zoe: from another country",
        "02/01/2020, 10:00 - Zoe: from long ago\n02/01/2020, 10:01 - Mia: indeed",
        FIRST.strip(),
        "30/04/2022, 10:00 brunch - bring: eggs",
        "30/04/2022, 10:00 - brunch at mine",
        "30/04/2031, 10:00 - Zoe: from the future",
        "45/45/2022, 10:00 - Zoe: no such day",
    ],
)
def test_pasted_lines_stay_in_their_message(read, lines):
    chat = read(f"{FIRST}23/04/2022, 19:00 - Raj: look\n{lines}\n{LAST}")
    assert get_user_texts(chat) == [("Mia", "one"), ("Raj", f"look\n{lines}"), ("Raj", "two")]


def test_late_messages_are_kept(read):
    late = "25/04/2022, 06:20 - Zoe: another time zone\n23/04/2022, 20:00 - Mia: was offline\n"
    assert read(FIRST + LAST + late).num_interventions == 4
    assert read(f"{FIRST}23/04/2031, 19:00 - Mia: wrong clock\n{LAST}").num_interventions == 3


@pytest.mark.parametrize("name", ["_chat.txt", "folder/Chat de WhatsApp con Coro.txt"])
def test_zip_with_attachments(tmp_path, name):
    files = {
        "notes.txt": "café".encode("utf-16"),
        "WhatsApp Chat with Zoe.txt": make_export("13/1/20") * 50,
        "photo.jpg": b"\xff\xd8",
        name: FIRST + "25/04/2022, 07:15 - Raj: WhatsApp Chat with Zoe.txt (file attached)\n",
    }
    assert WhatsAppChat(write_zip(tmp_path / "export.zip", files)).days == [
        date(2022, 4, 23),
        date(2022, 4, 25),
    ]


@pytest.mark.parametrize(
    ("text", "order", "message"),
    [
        ("", None, "not a WhatsApp export"),
        ("name,text\nMia,hello\n", None, "not a WhatsApp export"),
        ("23/04/2022, 18:40 - Mia left\n", None, "no message by a user"),
        (FIRST, "mdy", "'mdy'.*23/04/2022"),
        (FIRST, "day", "date_order must be"),
        (make_export("23/4/22 4/24/22"), None, "do not all fit"),
        (make_export("2022/03/04 2022/04/04 2022/05/04"), None, '"ymd" or date_order="ydm"'),
        (
            make_export("23/4/22 41/4/22 42/4/22 43/4/22").replace("/22", "/2022"),
            None,
            "cannot read the date '41",
        ),
        ("23/04/2022, 6:40:00 zz: Mia: one\n", None, "'zz'"),
        (make_export("22/1/5782"), None, "Gregorian"),
        ("23/04/2022, 6:40 zz - Mia: one\n", None, "'zz'"),
        pytest.param(FIRST + "[24/04/2022, 10:00:00] Zoe: hi\n" * 3000, None, "joined", id="joined"),
    ],
)
def test_invalid_text_raises_value_error(read, text, order, message):
    with pytest.raises(ValueError, match=message):
        read(text, date_order=order)


def test_invalid_files_raise_value_error(tmp_path, monkeypatch):
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8\xff")
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    write_zip(tmp_path / "none.zip", {"notes.txt": "milk"})
    write_zip(tmp_path / "two.zip", {"a.txt": FIRST, "b.txt": LAST})
    write_zip(tmp_path / "big.zip", {"a.txt": FIRST * 100})
    monkeypatch.setattr("given.chat.files.MAX_BYTES", 1000)
    for name, message in {
        "missing.txt": "cannot read",
        "photo.jpg": "not UTF-8",
        "cut.zip": "damaged",
        "none.zip": "0 WhatsApp chats",
        "two.zip": "2 WhatsApp chats",
        "big.zip": "limit",
    }.items():
        with pytest.raises(ValueError, match=f"{name}: .*{message}"):
            WhatsAppChat(tmp_path / name)


def test_counts(read):
    chat = read(FIRST + LAST + LAST)
    assert user_interventions(chat, "days").tolist() == [[1, 0], [0, 2]]
    hours = user_interventions(chat, "hours")
    assert (hours.shape, hours.dtype.kind, hours[0, 18], hours[1, 7], hours.sum()) == ((2, 24), "i", 1, 2, 3)
    with pytest.raises(ValueError, match="weeks"):
        user_interventions(chat, "weeks")


@pytest.mark.parametrize("period", ["days", "hours"])
@pytest.mark.parametrize("seed", range(5))
def test_sample_chat_has_its_groups(read, period, seed):
    generator = runpy.run_path(str(DATA / "make_sample_chat.py"))
    chat = read(generator["make_chat"](seed))
    labels = AgglomerativeClustering(3).fit_predict(user_interventions(chat, period))
    actual = [np.array(chat.usernames)[labels == label].tolist() for label in range(3)]
    assert sorted(actual) == sorted(generator["GROUPS"].values())


def test_sample_chat_matches_generator_output():
    make_chat = runpy.run_path(str(DATA / "make_sample_chat.py"))["make_chat"]
    assert (DATA / "sample-chat.txt").read_text(encoding="utf-8") == make_chat()


def test_benchmark_chat_has_requested_size(tmp_path):
    write_chat(tmp_path / "chat.txt", 2000, seed=1)
    assert WhatsAppChat(tmp_path / "chat.txt").num_interventions == 2000


def test_peak_memory_is_proportional_to_message_size(tmp_path, monkeypatch):
    monkeypatch.setattr("given.chat.messages._BATCH_SIZE", 100)
    write_chat(tmp_path / "chat.txt", 10_000, seed=1)
    tracemalloc.start()
    chat = WhatsAppChat(tmp_path / "chat.txt")
    retained, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(chat.messages) == 10_000 and peak < 1.5 * retained
