"""Derives the students' copy from the instructor's."""

import io
import zipfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import tomli_w

import selfcheck
from autograder.authoring.handout.markers import refuse_markers
from autograder.authoring.handout.pages import TEMPLATES, render_pages
from autograder.course import SELFCHECK, Course, list_files
from autograder.course.contents import (
    collect_check_files,
    describe_handout,
    list_given_files,
    serialize_mistakes,
)
from autograder.course.rubric import dump_rubric
from autograder.course.stubs import generate_stub
from autograder.errors import UsageError
from selfcheck.loading import libraries
from selfcheck.mistakes import MISTAKES_FILE, read_mistakes_file
from selfcheck.rubric import HANDOUT_FILE, Handout, ManualItem, hash_content

STATIC_FILES = {
    "pytest.ini": "pytest.ini.txt",
    ".gitignore": "gitignore.txt",
    ".github/workflows/tests.yml": "workflow.yml",
}
SELFCHECK_REQUIREMENTS = ["numpy>=2.4", "pytest>=9.2", "hypothesis>=6.187"]  # no newer than Colab's


def build_handout_files(course: Course) -> dict[str, bytes]:
    """Return the content of each of the handout's files, by relative path."""
    part_files = {
        part: files for part, files in course.rubric.part_files.items() if int(part) in course.rubric.parts
    }
    course = replace(course, rubric=(rubric := replace(course.rubric, part_files=part_files)))
    files = {name: (TEMPLATES / template).read_bytes() for name, template in STATIC_FILES.items()}
    for path in course.private_directory.glob("handout/gitignore.txt"):
        files[".gitignore"] += path.read_bytes()
    if stored := read_mistakes_file(course.root):
        files[MISTAKES_FILE] = serialize_mistakes(stored, rubric.assigned)
    public = [
        path for number in rubric.assigned for path in collect_check_files(course, number, hidden=False)
    ]
    for path in [*list_given_files(course), *public]:
        name = path.relative_to(course.root).as_posix()
        if name.startswith("grading/") or _has_solutions(path):
            raise UsageError(
                f"{name} is private, but the rubric lists it or a public file imports it. "
                "Move what students need to a file of its own, without solutions."
            )
        files[name] = path.read_bytes()
    files["pytest.ini"] = build_pytest_config(files)
    files |= {f"{module}.py": generate_stub(module, course).encode() for module in rubric.modules}
    listed = set(map(libraries.parse_distribution_name, rubric.libraries))
    extra = [line for line in SELFCHECK_REQUIREMENTS if libraries.parse_distribution_name(line) not in listed]
    pages = render_pages(course)
    pages["requirements.txt"] = "".join(f"{line}\n" for line in rubric.libraries + extra).encode()
    files |= pages
    for name, content in files.items():
        refuse_markers(name, content)
    digests = {name: hash_content(content) for name, content in pages.items()}
    files[HANDOUT_FILE] = _serialize_handout(replace(describe_handout(course), pages=digests)).encode()
    return dict(sorted((files | pack_selfcheck()).items()))


def build_pytest_config(filenames: Collection[str]) -> bytes:
    """Return pytest.ini, which loads the self-check's plugin unless a conftest.py in `filenames` does."""
    config = (TEMPLATES / STATIC_FILES["pytest.ini"]).read_bytes()
    return config if "tests/conftest.py" in filenames else config.replace(b" -q", b" -q -p selfcheck.plugin")


def _has_solutions(file: Path) -> bool:
    return file.suffix == ".py" and b"# END SOLUTION" in file.read_bytes()


def _serialize_handout(handout: Handout) -> str:
    """Return the text of HANDOUT_FILE, without unassigned exercises or notes for markers."""
    rubric = handout.rubric
    manual = {name: ManualItem(item.points) for name, item in rubric.manual.items()}
    settings = dump_rubric(replace(rubric, exercises=rubric.assigned, manual=manual))
    files = {"stubs": handout.stubs, "given": handout.given, "pages": handout.pages}
    return tomli_w.dumps(settings | files, multiline_strings=True)


def pack_selfcheck() -> dict[str, bytes]:
    """Return the package's two entry points, and an importable archive of its other modules."""
    files = {path.relative_to(SELFCHECK).as_posix(): path.read_bytes() for path in list_files(SELFCHECK)}
    entry_points = {f"selfcheck/{name}": files.pop(name) for name in ("__init__.py", "__main__.py")}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # with a fixed date
    return entry_points | {f"selfcheck/{selfcheck.ARCHIVE}": buffer.getvalue()}
