"""What the name of a file or folder tells, by the conventions of tools and by the rubric."""

import re
from pathlib import PurePosixPath

from selfcheck.rubric import Rubric, part_of

NOTEBOOK = ".ipynb"
ARCHIVES = {".tar", ".tgz", ".tbz2", ".txz", ".rar", ".7z"}
DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".html", ".htm", ".pptx"}
PROSE = {".md", ".markdown", ".rst", ".tex"}
NEVER_STAGED = (
    ARCHIVES
    | DOCUMENTS
    | {NOTEBOOK, ".pyc", ".pyo", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".eps", ".ps", ".webp", ".bmp"}
    | {".tif", ".tiff", ".heic", ".mp4", ".mov"}
)
# With `grading`, kept work could pass for a course, whose code runs unconfined.
NEVER_KEPT = {"tests", "selfcheck", "grading"}

_NOTEBOOK_ENDINGS = (NOTEBOOK, f"{NOTEBOOK}.json", f"{NOTEBOOK}.txt")  # as browsers save them
_LITTER = re.compile(
    r"__MACOSX|__pycache__|site-packages|dist-packages|node_modules|venv|Thumbs\.db|desktop\.ini|conftest\.py"
    r"|\..*|~\$.*|#.*#|.*(~|\.bak|\.orig|\.swp|\.egg-info|-checkpoint\.(py|ipynb))",
    re.IGNORECASE | re.DOTALL,
)
# The manual reserves these: they are never taken for a student's name.
_RESERVED = re.compile(
    r"(?i)src|code|solutions?|v\d\d?|handout|submissions?|readme|instructions|index|untitled\d*"
)


def is_litter(name: str) -> bool:
    """Whether a tool made this, not the student. Hidden names count: .git, .venv, caches, checkpoints."""
    return bool(_LITTER.fullmatch(name))


def suffix(name: str) -> str:
    return ".tar" if ".tar." in name.lower() else PurePosixPath(name).suffix.lower()


def is_python(name: str) -> bool:
    return name.lower().endswith((".py", ".py.txt", ".pyw"))


def stem(name: str) -> str:
    """The name without its extensions: `Ann B.py.txt` gives `Ann B`."""
    return re.sub(r"(?i)(?<=.)(\.py|\.tar)?\.[a-z0-9]{1,5}$", "", name)


def _spelling(name: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+|\d+", name.casefold()))


def _uncounted(name: str) -> str:
    return re.sub(r"( ?\(\d+\)|-\d\d?)$", "", name)


class CourseNames:
    """The names that the rubric gives to modules, functions, parts and files."""

    def __init__(self, rubric: Rubric) -> None:
        self.functions, self.files = rubric.modules, rubric.files
        self.graded = {function for functions in self.functions.values() for function in functions}
        self.folders = NEVER_KEPT | {file.partition("/")[0] for file in rubric.files if "/" in file}
        self._parts = {f"part {part_of(number)}" for number in rubric.exercises}
        self._spellings = {
            _spelling(name): task.module
            for task in rubric.exercises.values()
            for name in [task.module, *rubric.other_names.get(task.module, [])]
        }
        self._any_spelling = re.compile(rf"\b(?:{'|'.join(sorted(self._spellings, reverse=True))})\b")

    def module_named(self, name: str) -> str | None:
        """The module that a file is named as, whatever its case, punctuation or copy number."""
        whole = stem(name)
        return self._spellings.get(_spelling(whole)) or self._spellings.get(_spelling(_uncounted(whole)))

    def module_mentioned(self, name: str) -> str | None:
        """The module whose name is part of a file's name, as in `ann_<module>.py`."""
        found = self._any_spelling.search(_spelling(name))
        return self._spellings[found[0]] if found else None

    def is_alluded_to(self, name: str) -> bool:
        """Whether a name holds a module's name or a part's number."""
        words = _spelling(name).split()
        return bool(self.module_mentioned(name)) or any(f"part {word}" in self._parts for word in words)

    def is_code(self, name: str) -> bool:
        unmarked = suffix(name) in ("", ".txt") and self.module_named(name) is not None
        return is_python(name) or name.lower().endswith(_NOTEBOOK_ENDINGS) or unmarked

    def is_course_file(self, path: PurePosixPath) -> bool:
        return any(path.match(PurePosixPath(pattern).name) for pattern in self.files)

    def signature(self, label: str) -> str:
        """What is left of a name without the course's words. If anything, it may say whose work this is."""
        label = _uncounted(label) if label.endswith(")") or self.module_named(label) else label
        if label in self.folders or _spelling(label) in self._parts:
            return ""
        rest = self._any_spelling.sub("", _spelling(label)).strip() if _spelling(label) else label
        return "" if _RESERVED.fullmatch(rest.replace(" ", "")) else rest
