"""Renders the HTML pages, each as one self-contained file. The marking app extends these templates."""

import base64
import hashlib
import io
import re
import shlex
from collections import Counter
from decimal import Decimal
from functools import cache
from importlib import resources
from pathlib import Path

from jinja2 import BaseLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from autograder.gradebook.grade import Grade
from autograder.gradebook.student_code import StudentCode
from autograder.reports.class_table import StaticLinks, render_row
from autograder.reports.feedback import Report, describe_mark, format_signed
from autograder.reports.formatting import format_number, get_tone
from autograder.reports.listings import build_excerpt, build_file_listing, build_listings
from autograder.reports.overview import Overview
from selfcheck.feedback.scoring import CheckResult
from selfcheck.rubric import Rubric
from selfcheck.text import printable

_HYPHENATED = re.compile(r"-?\d[\d.]{0,20}(?:e?-\d{1,4}){1,2}")  # 1e-05, or a date
_CODE_SPAN = re.compile(r"`([^`\n]{1,500})`")


def render_student_page(report: Report, grade: Grade, code: StudentCode, rubric: Rubric) -> bytes:
    listings = {
        section.item: build_listings(section, rubric.exercises[section.item].module, code)
        for section in report.sections
        if section.causes and not section.is_unstarted
    }
    context = {"report": report, "grade": grade, "rubric": rubric, "code": code, "listings": listings}
    return _get_environment().get_template("student.html").render(context).encode()


def render_class_page(overview: Overview, notices: list[str], files: list[str], directory: Path) -> bytes:
    links, name = StaticLinks(), shlex.quote(directory.resolve().name)
    context = {"overview": overview, "rubric": overview.rubric, "notices": notices, "files": files}
    rows = (render_row(overview, grade, links) for grade in overview.grades)
    page = io.BytesIO()  # streamed, since the chunks of a large table take far more memory than its text
    template = _get_environment().get_template("class.html")
    template.stream(context, links=links, rows=rows, directory=name).dump(page, "utf-8")
    return page.getvalue()


@cache
def read_script(package: str, name: str) -> tuple[Markup, str]:
    """Return the script `name` among the templates of `package`, and its source expression for a CSP."""
    script = resources.files(package).joinpath("templates", name).read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return Markup(script), Markup(f"'sha256-{digest}'")


def create_environment(loader: BaseLoader) -> Environment:
    environment = Environment(
        loader=loader,
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_format_value,
    )
    functions = [build_excerpt, build_file_listing, describe_mark, get_tone, get_verdict, count_verdicts]
    environment.globals.update({function.__name__: function for function in functions})
    environment.globals["table_script"] = read_script("autograder.reports", "table.js")
    environment.filters.update(signed=format_signed, nowrap=_prevent_number_wrap, prose=_render_prose)
    return environment


@cache
def _get_environment() -> Environment:
    return create_environment(PackageLoader("autograder.reports"))


def get_verdict(check: CheckResult) -> str:
    return "passed" if not check.failure else "not judged" if check.failure.unjudged else "failed"


def count_verdicts(checks: list[CheckResult]) -> Counter[str]:
    return Counter(map(get_verdict, checks))


def _prevent_number_wrap(text: str) -> Markup:
    """Return `text` as HTML in which a browser cannot wrap a line at a hyphen within a number."""
    return Markup(_HYPHENATED.sub(r'<span class="whole">\g<0></span>', str(escape(printable(text)))))


def _render_prose(text: str) -> Markup:
    """Return `text` as HTML, with each span in backticks as code."""
    return Markup(_CODE_SPAN.sub(r"<code>\1</code>", str(_prevent_number_wrap(text))))


def _format_value(value: object) -> object:
    if isinstance(value, Decimal):
        return format_number(value)
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value)
    return "–" if value is None else value
