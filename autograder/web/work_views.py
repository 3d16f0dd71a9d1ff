"""The tabs of the marking page: the exercise's answer, each write-up and each file of code."""

from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import PurePath

from autograder.gradebook.fragments import tokenize_exercises
from autograder.gradebook.grade import Grade
from autograder.gradebook.student_code import StudentCode
from autograder.reports.feedback import Section, build_section
from autograder.reports.listings import Listing, build_file_listing, build_listings
from autograder.store.work import extract_words, locate_writeups
from autograder.web.session import Session
from autograder.web.writeups import Block, read_blocks
from selfcheck.loading.blocks import split_blocks

ANSWER = "answer"


@dataclass
class WorkView:
    """What the marking page shows of a student's work."""

    tabs: dict[str, str]  # titles, by the value of the parameter `view`
    selected_tab: str = ""
    section: Section | None = None  # the checks' result
    listings: list[Listing] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    writeup_index: int | None = None


def build_work_view(session: Session, grade: Grade, item: str, code: StudentCode, tab: str) -> WorkView:
    """Return the view of `tab`, or of the likeliest tab if `grade` has no such one."""
    code, writeups = session.redact_code(grade, code), grade.submission.writeups
    writeup_indices = {f"writeup-{index}": index for index in range(len(writeups))}
    files = {
        f"file-{index}": name for index, name in enumerate(code.files) if not _is_given(session, name, code)
    }
    tabs = {ANSWER: "Answer and checks"} if item in session.scored.rubric.assigned else {}
    for key, index in writeup_indices.items():
        hidden_title = f"Write-up {index + 1}{PurePath(writeups[index]).suffix}"
        tabs[key] = hidden_title if session.hides_names else writeups[index]
    tabs |= {key: session.get_file_title(code, name) for key, name in files.items()}

    @cache
    def read_writeup(key: str) -> list[Block]:
        path = locate_writeups(session.scored.directory, grade.submission) / writeups[writeup_indices[key]]
        if not path.is_file():
            return [Block("notice", "The stored file is missing.")]
        return read_blocks(path, partial(session.redact_text, grade), item, session.get_title(item))

    if tab not in tabs:  # prefer the notebook that has this question's cells
        notebooks = (key for key in writeup_indices if ANSWER not in tabs and tabs[key].endswith(".ipynb"))
        answered = (key for key in notebooks if any(block.is_answer for block in read_writeup(key)))
        tab = next(answered, next(iter(tabs), ""))
    view = WorkView(tabs, tab)
    if tab == ANSWER:
        view.section = build_exercise_section(session, grade, item)
        view.listings = build_answer_listings(session, view.section, code)
    elif name := files.get(tab, ""):
        view.listings = [build_file_listing(name, code.files[name], is_highlighted=True)]
    elif tab:
        view.writeup_index, view.blocks = writeup_indices[tab], read_writeup(tab)
    return view


def _is_given(session: Session, name: str, code: StudentCode) -> bool:
    """Return whether the file `name` in `code` is a given file of the course, unchanged."""
    course = session.scored.course
    if name.removesuffix(".py") in course.rubric.modules or not (file := course.root / name).is_file():
        return False
    return file.read_text(encoding="utf-8", errors="replace") == code.files[name]


def build_exercise_section(session: Session, grade: Grade, item: str) -> Section:
    rubric, results = session.scored.results.load_results(grade.submission)
    return build_section(grade, item, results.get(item), rubric)


def build_answer_listings(session: Session, section: Section, code: StudentCode) -> list[Listing]:
    """Return the exercise's function with its helpers, or else the parts of its module that have its name."""
    rubric = session.scored.course.select_exercises([section.item]).rubric
    module = rubric.exercises[section.item].module
    graded = {exercise.function for exercise in session.scored.rubric.assigned.values()}
    definitions = [part.definition for part in tokenize_exercises(code, rubric)[section.item]]
    helpers = [definition for definition in definitions if getattr(definition.node, "name", "") not in graded]
    if listings := build_listings(section, module, code, helpers):
        return listings
    if (file := f"{module}.py") not in code.files:
        return []
    listing, line, numbers = build_file_listing(file, code.files[file], is_highlighted=True), 1, list[int]()
    for block in split_blocks(code.files[file]):
        numbers += (
            range(line, line + block.rstrip().count("\n") + 1) if section.name in extract_words(block) else []
        )
        line += block.count("\n")
    return [Listing(file, {number: listing.lines[number] for number in numbers}) if numbers else listing]
