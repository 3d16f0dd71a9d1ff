"""The rows of the class page's table. They are built here, since a template is too slow for 20,000 cells."""

from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup, escape

from autograder.gradebook.grade import TOTAL, Grade
from autograder.reports.formatting import format_number, get_tone
from autograder.reports.groups import Group
from autograder.reports.overview import Overview
from autograder.store.work import locate_writeups
from selfcheck.text import printable


class StaticLinks:
    """The URLs that the class page links to, relative to the output directory. "" means no link."""

    def get_report_url(self, grade: Grade) -> str:
        return f"reports/{quote(grade.submission.slug)}.html"

    def get_item_prefix(self, grade: Grade) -> str:
        """Return the URL of an item of `grade`, without the item's quoted name at its end."""
        return f"{self.get_report_url(grade)}#"

    def get_writeup_url(self, grade: Grade, index: int) -> str:
        return quote(
            (locate_writeups(Path(), grade.submission) / grade.submission.writeups[index]).as_posix()
        )

    def get_group_url(self, group: Group) -> str:
        return ""

    def get_copies_url(self, grade: Grade) -> str:
        return ""


def render_row(overview: Overview, grade: Grade, links: StaticLinks) -> Markup:
    rubric, submission, marked = overview.rubric, grade.submission, grade.marked_items
    name = f"<bdi>{_escape_text(grade.name)}</bdi>"
    total = f"<b>{format_number(grade.total)}</b>"
    if grade.total is None and grade.subtotal is not None:
        total = f'<span class="quiet">({format_number(grade.subtotal)})</span>'
    cells = [
        f'<td><a href="{links.get_report_url(grade)}">{name}</a></td>'
        if grade.has_report
        else f"<td>{name}</td>",
        f"<td>{total}{'*' * (TOTAL in marked)}</td>",
    ]
    prefix, has_report, starred = (
        links.get_item_prefix(grade),
        grade.has_report,
        marked - rubric.manual.keys(),
    )
    for item, maximum in overview.maxima.items():
        parts = _render_cell(item, grade.points.get(item), maximum, item in starred)
        cells.append(prefix.join(parts) if has_report else "<td>–</td>")
    status_class, flags = (
        "quiet" if grade.status == "graded" else "tag",
        _escape_text(" ".join(grade.attention)),
    )
    late_tag = ' <span class="tag">late</span>' * (grade.lateness.is_late and grade.status != "late")
    cells.append(
        f'<td class="text"><span class="{status_class}" title="{flags}">{grade.status}</span>{late_tag}</td>'
    )
    writeups = (
        f'<a href="{links.get_writeup_url(grade, index)}">{_escape_text(file)}</a>'
        for index, file in enumerate(submission.writeups)
    )
    cells.append(f'<td class="text screen">{" ".join(writeups)}</td>')
    names = " ".join([grade.name, submission.student, *(person.name for person in submission.people)])
    tags = ",".join(overview.list_tags(grade))
    return Markup(f'<tr data-tags="{tags}" data-names="{_escape_text(names)}">{"".join(cells)}</tr>\n')


@lru_cache(4096)
def _render_cell(item: str, points: Decimal | None, maximum: Decimal, is_marked: bool) -> tuple[str, str]:
    """Return the HTML before and after the prefix of the link's URL."""
    tone = f' class="{get_tone(points, maximum)}"' if points is not None and points < maximum else ""
    return f'<td{tone}><a href="', f'{quote(item)}">{format_number(points)}{"*" * is_marked}</a></td>'


def _escape_text(text: str) -> str:
    return str(escape(printable(text)))
