"""Renders the handout's README, the page and the guided notebook of each part, and the files they link to."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import jinja2
from jinja2.runtime import Macro

from autograder.authoring.handout.guided_notebook import build_notebook, format_cell
from autograder.course import Course
from autograder.course.stubs import generate_stub
from autograder.errors import UsageError
from selfcheck.explore import EXPERIMENT
from selfcheck.feedback.scoring import format_points
from selfcheck.loading import libraries
from selfcheck.loading.dependencies import list_bound_names
from selfcheck.rubric import get_part, hash_content

TEMPLATES = Path(__file__).parent
_LINK = re.compile(r"\]\(([^)#\s]+)")


@dataclass
class Lesson:
    """The functions that a part's template can call. `notebook` selects which of its two forms they write."""

    course: Course
    notebook: bool
    numbers: list[str] = field(default_factory=list)  # of the tasks so far

    def format_task(self, number: str) -> str:
        """Return the stub of exercise `number`, and the command or cell that checks it."""
        if not (exercise := self.course.rubric.assigned.get(number)):
            return f"**There is no task here.** Exercise {number} is not set, and its code is given.\n"
        self.numbers.append(number)
        stub = generate_stub(exercise.module, self.course)
        node = next(
            node for node in ast.parse(stub).body if exercise.top_level_name in list_bound_names(node)
        )
        source = "\n".join(stub.split("\n")[node.lineno - 1 : node.end_lineno])
        if self.notebook:
            cells = format_cell("python", source) + format_cell("python", f'selfcheck.check("{number}")')
            return f"**Your task.** Replace the `raise` line with your code. Then run both cells.\n\n{cells}"
        return (
            f"**Your task.** Write `{exercise.function}` in `{exercise.module}.py`. "
            f"Check it with `pytest -k {number}`.\n\n```python\n{source}\n```\n"
        )

    def format_question(self, label: str, caller: Macro) -> str:
        """Return the text of a `{% call question(label) %}` block. A notebook gets a cell for the answer."""
        text = f"> **Question {label}.** {' '.join(caller().split())}\n"
        cells = format_cell("question", text.strip()) + format_cell("question", f"*Your answer to {label}:*")
        return cells if self.notebook else text

    def format_remaining_tasks(self, page: str) -> str:
        """Return a section for each exercise of `page`'s part that a lesson with tasks has left out."""
        assigned = self.course.rubric.assigned if self.numbers else {}
        numbers = [n for n in assigned if page == f"part{get_part(n)}.md" and n not in self.numbers]
        return "".join(f"\n## {n} {assigned[n].function}\n\n{self.format_task(n)}" for n in numbers)


def render_pages(course: Course) -> dict[str, bytes]:
    """Return each file's content, by name. A course's README.md overrides the default template."""
    directory, rubric = course.private_directory / "handout", course.rubric
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([directory, TEMPLATES]),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    environment.filters |= {"points": format_points, "part": get_part}
    part_pages = [name for part in rubric.parts if (directory / (name := f"part{part}.md")).exists()]
    notebooks: dict[str, bytes] = {}
    environment.globals |= {"rubric": rubric, "pages": part_pages, "notebooks": notebooks}
    environment.globals["libraries"] = libraries.format_list(rubric.libraries)

    def render_template(name: str, lesson: Lesson) -> str:
        functions = {"task": lesson.format_task, "question": lesson.format_question}
        try:
            text = environment.get_template(name).render(functions, notebook=lesson.notebook)
        except (jinja2.TemplateError, ArithmeticError, TypeError, ValueError) as error:
            raise UsageError(f"{directory / name} is not a valid Jinja template: {error}") from None
        return text + lesson.format_remaining_tasks(name)

    for name in part_pages:
        markdown = render_template(name, lesson := Lesson(course, notebook=True))
        if modules := list(dict.fromkeys(rubric.exercises[number].module for number in lesson.numbers)):
            notebooks[f"{Path(name).stem}.ipynb"] = build_notebook(markdown, modules, directory)
    files, pending = dict(notebooks), ["README.md", *part_pages]
    for name in pending:  # the list grows with the links of each page
        if not name.endswith(".md"):
            files[name] = (directory / name).read_bytes()
            continue
        text = render_template(name, Lesson(course, notebook=False))
        files[name] = EXPERIMENT.sub(r"\g<0>\n\nRun it with `python -m selfcheck.explore \1`.", text).encode()
        pending += [link for link in _list_local_links(text, directory) if link not in pending]
    return files


def hash_pages(course: Course) -> frozenset[str]:
    """Return the digests of the handout's pages and notebooks, which are no write-ups while unchanged.

    If a lesson is invalid, return none: that must not stop grading, and `grade handout` reports it.
    """
    with suppress(UsageError):
        return frozenset(map(hash_content, () if course.rubric.notebooks else render_pages(course).values()))
    return frozenset()


def _list_local_links(markdown: str, directory: Path) -> list[str]:
    """Return the link and image targets of `markdown` that are files in `directory`."""
    paths = dict.fromkeys(map(PurePosixPath, _LINK.findall(markdown)))
    inside = (path for path in paths if not path.is_absolute() and ".." not in path.parts)
    return [str(path) for path in inside if (directory / path).is_file()]
