"""The preview of who moved, packing only changed feedback, and dismissing copy flags."""

import shutil
import zipfile

from autograder.tests.gradebook_support import get_attention, get_totals, run_report
from autograder.tests.support import ROOT, read_model_source
from autograder.tests.web.support import Marker, Server, make_code, publish_totals


def list_packed(output_directory):
    with zipfile.ZipFile(output_directory / "feedback.zip") as archive:
        return [name for name in archive.namelist() if name != "recipients.csv"]


def test_preview_says_who_moved_and_why_and_writes_nothing(jo, output_directory, add_uploads):
    for student in ("bob", "cy", "di"):
        jo.open_marks(student, "essay").press_key("0")
    publish_totals(output_directory)
    add_uploads({"bob": {"som_tutorial.py": make_code("right now")}})
    jo.open_marks("di", "essay").add_criterion("Vague", "-0.5")
    jo.open_marks("cy", "5.3").submit_form("#add-comment", text="Neat")
    assert jo.open_page("/publish?since=2").list_texts(".moves tr") == [
        "di 4 → 3.5 essay New: Vague (-0.5)",
        "bob 3 → 4 Another upload counts.5.1 The checks gave 0, and now 1.",
        "cy 3 5.3 New: From the instructor: Neat",
    ]
    assert get_totals(output_directory)["di"] == "4"


def test_only_changed_reports_are_packed(jo, output_directory):
    assert "No report has changed" in jo.open_page("/publish").get_text()
    jo.open_marks("cy", "5.3").submit_form("#add-comment", text="Neat")
    publish_totals(output_directory)  # a pack that is never sent
    jo.open_marks("di", "essay").press_key("0")
    jo.open_page("/publish?since=1").submit_form("[name=changed_since]")
    assert (
        list_packed(output_directory) == ["cy.html", "di.html"] and get_totals(output_directory)["di"] == "4"
    )
    assert "No report has changed" in jo.get_text()
    jo.open_marks("bob", "essay").press_key("0")
    assert run_report(output_directory, "--changed-since", 3) == 0 and list_packed(output_directory) == [
        "bob.html"
    ]
    assert run_report(output_directory) == 0 and len(list_packed(output_directory)) == 4
    assert run_report(output_directory, "--changed-since", 9) == 2


def test_report_that_was_withheld_is_packed_later(output_directory):
    (extensions := output_directory / "extensions.csv").write_text("student,deadline\nbob,2999-01-01\n")
    run_report(output_directory, "--deadline", "2020-01-01 12:00", "--timezone", "UTC")
    assert "bob.html" not in list_packed(output_directory)
    extensions.unlink()
    run_report(output_directory, "--changed-since", 2)
    assert list_packed(output_directory) == ["bob.html"]


def test_directory_of_format_2_is_marked_and_previewed(tmp_path):
    directory = shutil.copytree(ROOT / "autograder/tests/store/format2", tmp_path / "out")
    jo = Marker(Server(directory), "Jo")
    assert jo.open_marks("made-up", "total").score == "1.35 / 3"
    jo.open_marks("made-up", "5.1").add_criterion("Close", "+0.1")
    assert "New: Close (+0.1)" in jo.open_page("/publish").get_text(".moves")
    assert publish_totals(directory) == {"made-up": "1.45"}


def test_copy_is_shown_beside_its_source_and_dismissed_until_the_code_changes(
    jo, output_directory, add_uploads
):
    source = read_model_source("som_tutorial")
    add_uploads({"ed": {"som_tutorial.py": source}})
    jo.open_page("/copies").follow_link(".list a")
    left, right = (side.select("mark") for side in jo.page.select_one(".sides").find_all(recursive=False))
    assert left and [line.text for line in left] == [line.text for line in right]
    assert "dismissed" in jo.press_key("d").get_text("#toolbar")
    assert publish_totals(output_directory) and get_attention(output_directory, "ed") == ""
    add_uploads({"ed": {"som_tutorial.py": f"{source}\nchanged = True\n"}})
    assert "model answers" in get_attention(output_directory, "ed")
    assert not jo.open_page(f"/copies/{jo.get_id('bob')}/model").page.select("mark")
