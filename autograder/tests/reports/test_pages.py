"""Tests the HTML pages, including their behaviour in a browser."""

import base64
import io
import re
from dataclasses import replace

import pytest
from PIL import Image
from playwright.sync_api import expect

from autograder.store.schemas import ExerciseResult
from autograder.store.storage import load_class, load_record, save_class, save_record
from autograder.tests.browser import PHONE, has_horizontal_overflow, open_browser_page
from autograder.tests.gradebook_support import MISMATCH, make_check, run_report, run_unconfined
from autograder.tests.support import write_class
from selfcheck.failure import Failure

CODE = '''def scaled(counts):
    return counts["</pre><script>document.title = 'run'</script>"]


def normalize(counts):
    """A docstring
    of two lines."""
    return scaled(counts)  # wrong 5.1
'''
CRASH = Failure(
    call=f"normalize([{'-1.2345e-05, ' * 40}])",
    problem="KeyError",
    traceback="som_tutorial.py, line 8, in normalize\nsom_tutorial.py, line 2, in scaled",
    replay="normalize(everything)",
)
FIGURE_WIDTH = 1100


def encode_figure():
    Image.new("RGB", (FIGURE_WIDTH, 800)).save(png := io.BytesIO(), "png")
    return base64.b64encode(png.getvalue()).decode()


@pytest.fixture
def output_directory(tmp_path, graded):
    sources = {"ann": CODE, "bob": CODE.replace("wrong 5.1", ""), "Zoë": f"{CODE}# wrong 5.2"}
    write_class(tmp_path / "class", {name: {"som_tutorial.py": code} for name, code in sources.items()})
    run_unconfined(tmp_path / "class", "--out", output_directory := tmp_path / "out", "--parts", 5)
    class_list = load_class(output_directory)
    ann = next(submission for submission in class_list.submissions if submission.student == "ann")
    ann.writeups, record = ["my #1.pdf"], load_record(output_directory, ann)
    plot_check = replace(
        make_check(replace(MISMATCH, mistake="sums", hint="Sums."), "plot"), figures=[encode_figure()]
    )
    record.exercises["5.1"] = ExerciseResult(checks=[make_check(CRASH), plot_check])
    save_record(output_directory, ann, record)
    save_class(output_directory, class_list)
    run_report(output_directory)
    return output_directory


def test_student_page_shows_deductions_code_and_full_input(output_directory):
    page = (output_directory / "reports/ann.html").read_text(encoding="utf-8")
    assert page.index("Sums.") < page.index("-0.5") < page.index("KeyError") < page.index('class="tiles"')
    assert "normalize(everything)" in page and "for the check “the plot is right”" in page
    assert page.count("of two lines") == 1  # in the whole file, and not in the failure's excerpt
    assert "Write-up: my #1.pdf" in page and not re.search('(?:href|src)="(?!#|data:)', page)


def test_class_page_keeps_its_sort_and_filter_and_is_navigable_by_keys(output_directory):
    with open_browser_page(PHONE) as page:
        page.goto((output_directory / "index.html").as_uri())
        names = page.locator(".grades tbody tr:visible td:first-child")
        page.get_by_role("button", name="total").click(click_count=2)
        expect(names).to_have_text(["bob", "ann", "Zoë"])
        page.fill("#search", "o")
        page.click(".chips [href='#students']")
        page.focus("#search")
        for key in ("ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Enter"):
            page.keyboard.press(key)
        expect(page).to_have_url(re.compile(r"reports/Zoe.*html#5\.1$"))
        page.go_back()
        page.reload()
        expect(names).to_have_text(["bob", "Zoë"])
        page.evaluate("document.querySelector('.scroll').scrollLeft = 999")
        assert names.first.bounding_box()["x"] > 0 and not has_horizontal_overflow(page)


def test_student_page_enlarges_figures_and_prints_folded_parts_without_a_script(output_directory):
    with open_browser_page(PHONE) as page:
        page.goto((output_directory / "reports/ann.html").as_uri())
        assert not has_horizontal_overflow(page) and page.evaluate("document.scripts.length") == 0
        assert page.evaluate("[...document.querySelectorAll('dd .whole')].every(n => !n.getClientRects()[1])")
        expect(page.locator("mark")).to_contain_text(
            ["return scaled(counts)", 'return counts["</pre><script']
        )
        image = page.locator("figure img")
        assert image.bounding_box()["width"] < PHONE["width"]
        image.click()
        assert image.bounding_box()["width"] == FIGURE_WIDTH  # neither reduced nor blurred
        page.keyboard.press("Escape")
        expect(page.locator(":popover-open")).to_have_count(0)
        script = page.get_by_text("normalize(everything)")
        assert not script.evaluate("element => element.checkVisibility()")
        page.emulate_media(media="print")
        assert script.evaluate("element => element.checkVisibility()")
