"""`grade demo` and then `grade serve`, on the starter course and with real grading."""

from autograder.tests.support import read_grades, run_grade
from autograder.tests.web.support import Marker, Server


def test_demo_shows_marking_and_a_second_demo_keeps_the_marks(tmp_path):
    run_grade("new", tmp_path / "course")
    output_directory = tmp_path / "demo"
    command = "demo", "--course", tmp_path / "course", "--out", output_directory
    run_grade(*command)
    grades = read_grades(output_directory)
    assert grades["two-days-late"]["days_late"] == "2" and grades["student-2"]["status"] == "unmarked"
    assert {path.suffix for path in output_directory.glob("work/*/writeup.*")} == {".md", ".ipynb", ".pdf"}
    jo = Marker(Server(output_directory), "Jo")
    assert "two-days-late" in jo.open_page("/groups").follow_link(".groups a").get_text(".members")
    assert jo.open_page("/questions/writeup").press_key("2").score == "1.75 / 2"
    run_grade(*command)
    assert read_grades(output_directory)["student-2"]["writeup"] == "1.75"
