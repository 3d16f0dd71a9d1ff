"""Criteria, points, comments, groups and undo, and what students then read."""

import json

import pytest

from autograder.tests.gradebook_support import get_attention, read_outcomes
from autograder.tests.support import read_report
from autograder.tests.web.support import Marker, Server, make_code, publish_totals


def test_first_visit_asks_for_a_name_and_then_opens_the_requested_page(server):
    client = server.app.test_client()
    client.get(f"/?token={server.access.token}")
    assert "Who is marking?" in client.get(f"{server.access.prefix}/groups", follow_redirects=True).text
    marker = Marker(server, "Jo").open_page(f"/settings?next={server.access.prefix}/groups")
    assert marker.submit_form("main form", marker="Zoë/../x").get_text("h1") == "Groups"
    marker.open_marks("bob", "essay").press_key("0")
    assert [path.name for path in server.workspace.directory.glob("*.jsonl")] == ["marks-zoe-x.jsonl"]


def test_changing_a_criterion_changes_every_student_who_has_it(jo, output_directory):
    assert jo.open_marks("bob", "essay").add_criterion("No `reason`", "−0,5").score == "1.5 / 2"
    assert jo.open_marks("cy", "essay").press_key("1").score == "1.5 / 2"
    assert jo.open_marks("di", "essay").press_key("0").score == "2 / 2"
    jo.submit_form(".editor form", points="-1.25")
    assert publish_totals(output_directory) == {"Ann Lee": "", "bob": "1.75", "cy": "1.75", "di": "4"}
    assert "No `reason` (-1.25)" in read_report(output_directory, "cy")
    assert "No <code>reason</code>" in (output_directory / "reports/cy.html").read_text(encoding="utf-8")
    assert "Set to" not in read_report(output_directory, "cy")


def test_first_criterion_with_a_plus_counts_from_zero_and_full_marks_stay_full(jo):
    jo.open_marks("di", "essay").press_key("0")
    assert jo.open_marks("bob", "essay").add_criterion("Names a cause", "1.5").score == "1.5 / 2"
    assert jo.add_criterion("Gives an example", "+1").score == "2 / 2"
    assert jo.press_key("1").score == "1 / 2" and jo.press_key("2").score == "– / 2"
    assert jo.open_marks("di", "essay").score == "2 / 2"


def test_later_criterion_with_a_plus_moves_nobody_else(jo):
    jo.open_marks("bob", "essay").add_criterion("Correct", "")
    jo.open_marks("cy", "essay").add_criterion("A fine figure", "+0.5")
    assert jo.open_marks("bob", "essay").score == "2 / 2"
    assert jo.submit_form("#start", start="zero").score == "0 / 2"


def test_set_points_are_final_until_they_are_cleared(jo):
    jo.open_marks("bob", "5.1").add_criterion("The idea is right", "+0.25")
    assert jo.submit_form("#set-points", points="0,75").score == "0.75 / 1"
    assert jo.submit_form("#set-points", points="").score == "0.25 / 1"


@pytest.mark.parametrize(
    ("points", "message"),
    [("3", "more than the 2 points"), ("-1", "without a sign"), ("0.125", "two decimals"), ("NaN", "plain")],
)
def test_invalid_points_are_refused(jo, output_directory, points, message):
    assert message in jo.open_marks("bob", "essay").submit_form("#set-points", points=points).error
    assert not list(output_directory.glob("*.jsonl"))


def test_next_unmarked_skips_marked_students_and_wraps_around(jo):
    jo.open_marks("bob", "essay").press_key("0").open_page("/questions/essay")
    assert jo.get_text(".student h1") == "Ann Lee" and "1 of 4 marked" in jo.get_text("#toolbar")
    assert [jo.press_key("n").get_text(".student h1") for _ in range(3)] == ["cy", "di", "Ann Lee"]
    jo.submit_form("#add-comment", text="A comment alone gives no points")
    assert "1 of 4 marked" in jo.get_text("#toolbar")
    assert "0 of 3 reviewed" in jo.open_marks("cy", "5.1").get_text("#toolbar")  # di lost no points


def test_line_comment_is_reusable_and_survives_a_new_upload(jo, output_directory, add_uploads):
    jo.open_marks("bob", "5.1")
    assert "def scale" in jo.get_text("#listings")  # the helper is shown
    assert "no line 99" in jo.submit_form("#add-comment", text="Why?", file="0", line="99").error
    jo.open_marks("bob", "5.1").submit_form("#add-comment", text="Use the mean", file="0", line="6")
    assert jo.page.select_one(".inline-comment").previous_sibling["data-n"] == "6"
    assert "Use the mean" in jo.open_marks("cy", "5.1").submit_form(".saved button", text="").get_text(
        ".comment"
    )
    add_uploads({"bob": {"som_tutorial.py": "\n" + make_code("wrong 5.1 still")}})
    quote = "On line 6 of som_tutorial.py, `centred = counts - 1  # wrong 5.1`: Use the mean"
    assert quote in read_report(output_directory, "bob")
    assert "in an earlier upload" in jo.open_marks("bob", "5.1").get_text(".comment")
    assert not jo.page.select(".inline-comment")


def test_group_adjustment_has_exceptions_and_is_one_change(jo, output_directory):
    assert jo.open_page("/groups").list_texts(".size") == ["3"]
    members = [jo.get_id("Ann Lee"), jo.get_id("bob")]
    jo.follow_link(".groups a").submit_form(
        "#mark-group", text="Unclear brief", points="+0.5", member=members
    )
    assert jo.list_texts(".members a") == ["0.5 / 1", "0.5 / 1", "0 / 1"]
    jo.submit_form("#mark-group", member=[jo.get_id("bob"), jo.get_id("cy")])
    assert jo.list_texts(".members a") == ["0 / 1", "0.5 / 1", "0.5 / 1"]
    assert jo.press_key("u").list_texts(".members a") == ["0.5 / 1", "0.5 / 1", "0 / 1"]
    assert "regrade" in jo.submit_form("#mark-group", member=[jo.get_id("di")]).error


def test_undo_goes_back_step_by_step_across_restarts_and_can_be_undone(jo, output_directory):
    jo.open_marks("bob", "essay").add_criterion("Vague", "-0.5").submit_form(".editor form", points="-1")
    jo.submit_form("[value=delete-criterion]")
    jo = Marker(Server(output_directory), "jo").open_marks("cy", "essay")
    jo.press_key("u")
    assert jo.open_marks("bob", "essay").score == "1 / 2"
    assert [jo.press_key("u").score for _ in range(2)] == ["1.5 / 2", "– / 2"]
    assert jo.page.select_one("[data-key=u]").has_attr("disabled")
    jo.open_page("/history").submit_form("#changes form")
    assert jo.open_marks("bob", "essay").score == "1.5 / 2"


def test_new_upload_keeps_the_marks_and_asks_for_a_review(jo, output_directory, add_uploads):
    jo.open_marks("bob", "essay").add_criterion("Vague", "-0.5")
    add_uploads({"bob": {"essay.md": "A new essay."}})
    assert "Another upload has replaced" in jo.press_key("0").error
    assert read_outcomes(output_directory)["bob"] == ("2.5", "flagged")
    assert "The work has changed since essay was marked" in get_attention(output_directory, "bob")
    assert "0 of 4 marked" in jo.open_marks("bob", "essay").get_text("#toolbar")
    assert "1 of 4 marked" in jo.press_key("k").get_text("#toolbar")
    assert publish_totals(output_directory) and read_outcomes(output_directory)["bob"] == ("2.5", "graded")


def test_sheets_keep_their_meaning_beside_the_app(jo, output_directory):
    jo.open_marks("cy", "essay").submit_form("#set-points", points="2")
    sheet = "student,exercise,points,reason\nbob,essay,1,From the sheet\ncy,essay,0.5,\ndi,essay,-0.25,Late\n"
    (output_directory / "overrides-max.csv").write_text(sheet)
    assert jo.open_marks("bob", "essay").add_criterion("Vague", "-0.5").score == "1 / 2"
    assert "overrides-max.csv, line 2 sets these points" in jo.submit_form("#set-points", points="2").error
    assert jo.open_marks("di", "essay").press_key("1").score == "1.25 / 2"
    assert publish_totals(output_directory) == {"Ann Lee": "", "bob": "2", "cy": "1.5", "di": "3.25"}
    assert "essay was set to 2 in `grade serve`" in get_attention(output_directory, "cy")
    assert (output_directory / "overrides-max.csv").read_text() == sheet


def test_invalid_sheet_is_explained_until_it_is_corrected(jo, output_directory):
    (output_directory / "overrides.csv").write_text("student,exercise,points\nnobody,essay,1\n")
    assert "'nobody' matches nobody" in jo.open_page("/").error
    (output_directory / "overrides.csv").unlink()
    assert jo.open_page("/").get_text("h1") == "Questions"


def test_total_of_an_ungraded_upload_can_be_set(jo, output_directory, add_uploads):
    add_uploads({"ed": {"notes.md": "No code."}})
    assert jo.open_page("/questions/total").get_text(".student h1") == "ed"
    jo.submit_form("#set-points", points="1")
    assert publish_totals(output_directory)["ed"] == "1"


def test_notebook_with_the_question_is_opened_at_its_answer(add_uploads):
    def encode_notebook(grade_id):
        answer = {
            "cell_type": "markdown",
            "metadata": {"nbgrader": {"grade_id": grade_id}},
            "source": grade_id,
        }
        return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [answer]})

    files = {"a.ipynb": encode_notebook("other"), "b.ipynb": encode_notebook("essay")}
    jo = Marker(Server(add_uploads({"ann": files | {"som_tutorial.py": make_code()}})), "Jo")
    assert jo.open_marks("ann", "essay").list_texts(".tabs [aria-current], .block-markdown") == [
        "b.ipynb",
        "essay",
    ]


def test_hidden_names_appear_on_no_page(jo):
    jo.open_marks("Ann Lee", "5.1").add_criterion("Close", "+0.5").submit_form("[name=hide_names]")
    student_id = jo.get_id("Ann Lee")
    marks = [f"/marks/{student_id}/{item}" for item in ("5.1", "essay", "total?view=file-0")]
    others = ["/", "/groups", "/copies", "/history", "/class", "/publish", f"/reports/{student_id}"]
    for path in [*marks, *others, f"/copies/{student_id}/model"]:
        assert jo.open_page(path).response.status_code == 200 and "Ann" not in jo.response.text
    assert "Ann" not in jo.open_page("/groups").follow_link(".groups a").response.text
    assert jo.open_page(marks[1]).get_text(".writeup h1") == "By [name]"
