"""Markers on one server, on two servers and on two machines lose nothing."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from autograder.store.transaction import open_transaction
from autograder.tests.gradebook_support import get_attention, run_report
from autograder.tests.support import read_report
from autograder.tests.web.support import Marker, Server, publish_totals


@pytest.fixture
def max_(server):
    return Marker(server, "Max")


@pytest.fixture
def remote(output_directory, tmp_path):
    """A marker with a copy of the output directory."""
    return Marker(Server(shutil.copytree(output_directory, tmp_path / "copy")), "Max")


def copy_log(marker, directory, name="marks-max.jsonl"):
    shutil.copy(marker.server.workspace.directory / "marks-max.jsonl", directory / name)


def test_simultaneous_saves_are_all_kept(output_directory, server):
    other_server = Server(output_directory)
    markers = [
        Marker(s, name).open_marks("bob", "essay") for s in (server, other_server) for name in ("Jo", "Max")
    ]

    def add_comments(index):
        for number in range(5):
            markers[index].submit_form("#add-comment", text=f"Remark {index}.{number}")

    with ThreadPoolExecutor(4) as executor:
        list(executor.map(add_comments, range(4)))
    publish_totals(output_directory)
    assert read_report(output_directory, "bob").count("Remark ") == 20


def test_outdated_page_adds_marks_but_overwrites_none(jo, max_):
    jo.open_marks("bob", "essay").add_criterion("Vague", "-0.5").add_criterion("Short", "-0.25").press_key(
        "2"
    )
    max_.open_marks("bob", "essay")
    jo.submit_form(".editor form", points="-1")
    assert "changed elsewhere" in max_.submit_form(".editor form", points="-0.75").error
    max_.open_marks("bob", "essay")
    jo.submit_form("#add-comment", text="See me")
    assert max_.press_key("2").score == "0.75 / 2"
    assert "changed elsewhere" in jo.submit_form("#set-points", points="2").error


def test_undo_does_not_discard_the_work_of_another_marker(jo, max_):
    jo.open_marks("bob", "essay").add_criterion("Vague", "-0.5")
    max_.open_marks("cy", "essay").press_key("1")
    assert "Other students have that criterion" in jo.press_key("u").error
    jo.open_marks("di", "essay").submit_form("#set-points", points="1")
    max_.open_marks("di", "essay").submit_form("#set-points", points="2")
    assert "Max has changed this since" in jo.press_key("u").error


def test_files_from_two_machines_merge_and_copies_count_once(jo, remote, output_directory):
    jo.open_marks("bob", "essay").add_criterion("Vague", "-0.5")
    remote.open_marks("cy", "essay").add_criterion("Short", "-1")
    copy_log(remote, output_directory)
    copy_log(remote, output_directory, "Copy of marks-max (1).JSONL")
    assert jo.open_marks("cy", "essay").score == "1 / 2" and not jo.page.select(".warning")
    assert publish_totals(output_directory) == {"Ann Lee": "", "bob": "2.5", "cy": "2", "di": ""}


def test_conflict_between_machines_is_flagged_until_a_marker_settles_it(jo, remote, output_directory):
    jo.open_marks("bob", "essay").submit_form("#set-points", points="2")
    jo.open_marks("cy", "essay").add_criterion("Vague", "-0.5")
    remote.open_marks("bob", "essay").submit_form("#set-points", points="1")
    remote.open_marks("cy", "essay").add_criterion("vague.", "-0.5")
    copy_log(remote, output_directory)
    assert publish_totals(output_directory) == {"Ann Lee": "", "bob": "2", "cy": "2.5", "di": ""}
    assert "Jo gave 2, Max gave 1. For now, 1 counts." in get_attention(output_directory, "bob")
    assert "Jo and Max marked essay without seeing" in get_attention(output_directory, "cy")
    jo.open_marks("bob", "essay").press_key("k")
    assert publish_totals(output_directory)["bob"] == "2" and not get_attention(output_directory, "bob")


def test_missing_file_of_another_marker_stops_publishing(jo, max_, output_directory, capsys):
    jo.open_marks("bob", "essay").add_criterion("Vague", "-0.5")
    max_.open_marks("cy", "essay").press_key("1")
    (output_directory / "marks-jo.jsonl").unlink()
    assert run_report(output_directory) == 2 and "Max applied a criterion" in capsys.readouterr().err
    assert "Copy the current file of every marker" in max_.open_page("/").error


def test_incomplete_last_line_is_reported_and_then_replaced(jo, output_directory, capsys):
    jo.open_marks("bob", "essay").press_key("0")
    with (output_directory / "marks-jo.jsonl").open("ab") as file:
        file.write(b'{"format":1,"id":"01')
    assert publish_totals(output_directory)["bob"] == "3" and "is incomplete" in capsys.readouterr().out
    jo.open_marks("cy", "essay").press_key("0")
    assert publish_totals(output_directory)["cy"] == "3" and "is incomplete" not in capsys.readouterr().out


@pytest.mark.parametrize("line_ending", [b"\r\n\r\n", b"\r"])
def test_file_that_an_editor_saved_is_read_and_extended(jo, output_directory, line_ending):
    jo.open_marks("bob", "essay").press_key("0").open_marks("cy", "essay").press_key("0")
    file = output_directory / "marks-jo.jsonl"
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().strip().replace(b"\n", line_ending))
    jo.open_marks("di", "essay").press_key("0")
    assert publish_totals(output_directory) == {"Ann Lee": "", "bob": "3", "cy": "3", "di": "4"}


@pytest.mark.parametrize(
    ("line", "message"), [("<<<<<<< HEAD", "line 2 is damaged"), ('{"format": 2}', "a newer release")]
)
def test_unreadable_line_is_refused(jo, output_directory, capsys, line, message):
    jo.open_marks("bob", "essay").press_key("0")
    with (output_directory / "marks-jo.jsonl").open("a") as file:
        file.write(f"{line}\n")
    assert run_report(output_directory) == 2 and message in capsys.readouterr().err


def test_marks_are_saved_while_another_command_holds_the_directory(jo, output_directory):
    jo.open_marks("bob", "essay")
    with open_transaction(output_directory) as transaction:
        transaction.remove(output_directory / "class.json")
        assert jo.press_key("0").score == "2 / 2" and "Another command" in jo.get_text(".banner")
        transaction.roll_back()
    assert not jo.open_marks("bob", "essay").page.select(".banner")
    assert publish_totals(output_directory)["bob"] == "3"


def test_marks_of_a_removed_student_are_kept_and_reported(jo, output_directory, capsys):
    jo.open_marks("bob", "essay").press_key("0")
    file = output_directory / "marks-jo.jsonl"
    file.write_text(file.read_text(encoding="utf-8").replace('"bob"', '"bo"'), encoding="utf-8")
    assert publish_totals(output_directory)["bob"] == ""
    assert "not in the class are kept, but do not count: bo." in capsys.readouterr().out
