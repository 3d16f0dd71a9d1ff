"""The students' reports and the class page."""

import re
from dataclasses import replace
from decimal import Decimal
from urllib.parse import unquote

from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.reports.text import format_exercise_feedback
from autograder.store.schemas import ExerciseResult
from autograder.tests.gradebook_support import (
    EXERCISES,
    MISMATCH,
    make_check,
    make_student,
    read_outcomes,
    run_report,
    store_class,
)
from autograder.tests.support import DEFAULT_RUBRIC
from selfcheck.failure import Failure
from selfcheck.feedback.causes import Cause
from selfcheck.feedback.scoring import ExerciseScore

SCORING = ExerciseScore(Decimal(2), hidden_share=Decimal("0.8"))
SUMS = Failure(call="f(2)", expected="1", got="2", mistake="sums", hint="These are sums.")


def read_page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_text_report(tmp_path):
    store_class(
        tmp_path,
        make_student(
            "ann",
            {"4.2": [make_check(SUMS, "sum"), make_check(name="other")]},
            modules={"assignment4": "a4.py"},
        ),
    )
    run_report(tmp_path)
    text = (tmp_path / "reports/ann.txt").read_text()
    assert re.match(r"ann +9 / 10\nGraded: a4.py \(as assignment4.py\)\n", text)
    assert text.split("\n\n")[2].split("\n") == [
        "4.2 encode_people".ljust(83) + "1 / 2",
        "  These are sums.".ljust(86) + "-1",
        "    f(2)",
        "    expected  1",
        "    got       2",
        "    Failed: the sum is right",
    ]


def test_failures_are_grouped_by_cause_with_their_unjudged_checks():
    crash = Failure(problem="NameError: np", traceback="line 3")
    checks = [
        make_check(crash, "shape"),
        make_check(replace(crash, unjudged=True)),
        make_check(crash, "shape", hidden=True),
    ]
    text = format_exercise_feedback([*checks, make_check(SUMS, "sum", hidden=True)], SCORING)
    assert re.findall(r"^(\S.*?) +(-[\d.]+)$", text, re.M) == [
        ("NameError: np", "-1.2"),
        ("These are sums.", "-0.8"),
    ]
    assert "  Failed: the shape is right\n  Not judged: the mean is right\n" in text
    assert text.endswith("Failed: the sum is right (hidden)")


def test_feedback_for_stub_and_for_passing_exercise():
    stub = Failure(problem="NotImplementedError", not_started=True)
    assert (
        format_exercise_feedback([make_check(stub), make_check(stub, "shape", hidden=True)], SCORING)
        == "not started"
    )
    assert format_exercise_feedback([make_check()], SCORING) == ""


def test_zero_weight_check_deducts_nothing_and_blocked_check_is_not_passed(tmp_path):
    store_class(
        tmp_path,
        make_student("ann", {"4.2": [make_check(), make_check(SUMS, "void")]}),
        make_student("bob", {"4.2": [make_check(replace(MISMATCH, unjudged=True))]}),
    )
    rubric = re.sub(r'("encode_people"\n.*\nweights = \{)', r"\1 void = 0,", DEFAULT_RUBRIC.read_text())
    (tmp_path / "mine.toml").write_text(rubric.replace("title = ", 'title = "Week 9" #'))
    run_report(tmp_path, "--rubric", tmp_path / "mine.toml")
    assert read_outcomes(tmp_path)["ann"] == ("10", "graded")
    for page in (tmp_path / "reports/ann.html", tmp_path / "index.html"):
        assert "These are sums" not in page.read_text() and "Week 9" in page.read_text()
    assert 'title="1 of 2"' in page.read_text() and 'title="1 of 1"' not in page.read_text()


def test_feedback_rendering_error_keeps_scores_and_flags_the_student(tmp_path, monkeypatch):
    store_class(
        tmp_path,
        make_student("ann", {"4.2": [make_check(SUMS), make_check(SUMS)], "4.5": [make_check(MISMATCH)]}),
        make_student("bob"),
    )
    monkeypatch.setattr(Cause, "is_cause_of", lambda *_: 1 / 0)
    assert run_report(tmp_path) == 0
    assert read_outcomes(tmp_path) == {"ann": ("7", "flagged"), "bob": ("10", "graded")}
    assert "f(1)" in (tmp_path / "reports/ann.txt").read_text()


ANY_TEXT = st.text(
    st.characters(exclude_categories=()) | st.sampled_from("<>&\"'\n\r\x00\udc80"), max_size=12
)
FAILURES = st.builds(Failure, *[ANY_TEXT] * 7, st.booleans(), st.booleans(), ANY_TEXT)


@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(st.lists(st.none() | FAILURES, min_size=1, max_size=3), ANY_TEXT)
def test_any_result_is_stored_and_reported(tmp_path_factory, failures, note):
    output_directory, result = (
        tmp_path_factory.mktemp("out"),
        ExerciseResult(checks=list(map(make_check, failures))),
    )
    result.notes = result.attention = result.figures = [note]
    store_class(output_directory, make_student("ann", {"4.2": result}))
    assert run_report(output_directory) == 0 and "feedback is missing" not in (
        output_directory / "grades.csv"
    ).read_text(encoding="utf-8")
    assert (read_outcomes(output_directory)["ann"][0] == "10") == (not any(failures))


def test_markup_and_control_characters_are_escaped(tmp_path, capsys):
    markup = '<script>x</script>"{{7*7}}\x1b[2J'
    failure = Failure(*[markup] * 7)
    result = ExerciseResult(checks=[make_check(failure)], figures=["QUJD", markup])
    store_class(tmp_path, make_student(markup, {"4.5": result}, notes=[markup], flags=[markup]))
    run_report(tmp_path)
    page, index = next(tmp_path.glob("reports/*.html")).read_text(), (tmp_path / "index.html").read_text()
    for html in (page, index):
        assert "<script>x" not in html and "&lt;script&gt;x&lt;/script&gt;&#34;{{7*7}}\\x1b[2J" in html
    assert 'src="data:image/png;base64,QUJD"' in page
    texts = [path.read_text() for path in (next(tmp_path.glob("reports/*.txt")), tmp_path / "grades.csv")]
    assert "\x1b" not in "".join([page, index, *texts, capsys.readouterr().out])


def test_faults_and_flags_appear_only_on_the_class_page(tmp_path):
    store_class(
        tmp_path,
        make_student("ann", fault="secret source"),
        make_student("bob", flags=["Cy is in another too."]),
    )
    run_report(tmp_path)
    student_reports = "".join(path.read_text() for path in tmp_path.glob("reports/*"))
    assert (
        "secret source" not in student_reports
        and "Cy is" not in student_reports
        and "This is not a zero" in student_reports
    )
    index = (tmp_path / "index.html").read_text()
    assert "secret source" in index and "Cy is" in index


def test_class_page_counts_students_and_links_to_them(tmp_path):
    results = {"4.2": [make_check(SUMS), make_check(SUMS, hidden=True)]}
    store_class(
        tmp_path,
        make_student("ann", results),
        make_student("Zoë #1", results),
        make_student("cy"),
        make_student("di"),
    )
    run_report(tmp_path)
    index = (tmp_path / "index.html").read_text()
    assert re.search(r"<b>4.2</b> These are sums.</td>\s*<td><details><summary>2 students", index)
    assert 'title="2 of 4"' in index and index.count('href="reports/ann.html#4.2"') == 2
    assert re.findall(r"<div><b>(\d+)</b>", index) == list("00000000202")
    linked = {tmp_path / unquote(link) for link in re.findall(r'href="(reports/[^#"]*)', index)}
    assert linked == set(tmp_path.glob("reports/*.html")) and len(linked) == 4


def test_stale_reports_are_deleted_and_other_files_kept(tmp_path):
    store_class(tmp_path, make_student("ann"), make_student("bob"))
    run_report(tmp_path)
    (tmp_path / "reports/notes.txt").write_text("mine")
    store_class(tmp_path, make_student("ann"))
    run_report(tmp_path)
    assert sorted(path.name for path in tmp_path.glob("reports/*")) == ["ann.html", "ann.txt", "notes.txt"]


def test_groups_have_the_same_outputs_and_wording_that_fits_every_member(tmp_path):
    crash = Failure(call="f(1)", kind="exception", error_type="NameError", problem="NameError: x")
    failures = {
        "ann": crash,
        "bob": replace(crash, problem="NameError: y", traceback="line 9"),
        "cy": replace(crash, problem="NameError: z"),
        "di": SUMS,
        "ed": replace(SUMS, got="3"),
        "flo": replace(SUMS, hint="These are sums of a list."),
        "gus": MISMATCH,
        "hal": replace(MISMATCH, got="3"),
    }
    store_class(tmp_path, *(make_student(name, {"4.2": [make_check(f)]}) for name, f in failures.items()))
    run_report(tmp_path)
    rows = read_page(tmp_path / "index.html").select("#mistakes tr")
    assert [(row.td.text, [link.text for link in row.select("a")]) for row in rows] == [
        ("4.2 The code raises NameError in the check “the mean is right”.", ["ann", "bob", "cy"]),
        ("4.2 These are sums.", ["di", "ed"]),
        ("4.2 These are sums of a list.", ["flo"]),
        ("4.2 This does not hold: the mean is right.", ["gus"]),
        ("4.2 This does not hold: the mean is right.", ["hal"]),
    ]


def test_attention_comes_first_with_ungraded_uploads_on_top_and_agrees_with_the_filter(tmp_path):
    stub = Failure(problem="not started", not_started=True)
    cause = "The upload holds only notes.docx."
    store_class(
        tmp_path,
        make_student("ann", flags=["Look here."]),
        make_student("bob", {number: [make_check(MISMATCH)] for number in EXERCISES}),
        make_student("cy", {number: [make_check(stub)] for number in EXERCISES}),
        make_student("di"),
        make_student("ed", modules={}, flags=[cause, "A private flag."], absence_remarks=[cause]),
    )
    run_report(tmp_path)
    index = read_page(tmp_path / "index.html")
    assert [link.text for link in index.section.select("a")] == ["ed", "ed", "cy", "ann", "bob"]
    assert index.select_one(".chips a").text == "Needs attention: 4"
    assert len(index.select('tr[data-tags*="needs attention"]')) == 4
    assert "grade serve" in index.select_one("#marking").text
    assert [maximum.text for maximum in index.select(".grades th small")[:3]] == ["/10", "/1", "/2"]
    for student, expected in [("ed", cause), ("cy", "No exercise is started")]:
        text = read_page(tmp_path / f"reports/{student}.html").main.text
        assert (
            expected in text and "python -m selfcheck" in text and "private" not in text and "`" not in text
        )


def test_counts_of_checks_add_up(tmp_path):
    checks = [make_check(SUMS), make_check(SUMS, hidden=True), make_check(name="shape")]
    checks += [make_check(replace(MISMATCH, unjudged=True), "size", hidden) for hidden in (False, True)]
    store_class(tmp_path, make_student("ann", {"4.2": checks}))
    run_report(tmp_path)
    section = read_page(tmp_path / "reports/ann.html").find(id="4.2")
    assert [
        (details.summary.text.strip(), len(details.select("li"))) for details in section.select("details")
    ] == [
        ("Checks affected: 2 failed, 2 not judged", 4),
        ("All 5 checks: 1 passed, 2 failed, 2 not judged", 5),
    ]
