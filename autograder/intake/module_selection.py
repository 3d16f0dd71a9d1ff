"""Selects the uploaded file that is graded as each module, and records notes and flags about it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.files.entries import File
from autograder.intake import names
from autograder.intake.contents import Code, Contents
from autograder.intake.labs import find_lab_candidates
from autograder.intake.names import CourseNames
from selfcheck.loading.statements import find_conflicts
from selfcheck.text import join_truncated


@dataclass
class Selection:
    modules: dict[str, Code] = field(default_factory=dict)
    rejected: list[Code] = field(default_factory=list)  # other versions of those modules
    ungradable_files: list[File] = field(default_factory=list)  # may contain a missing module
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    stub_modules: list[str] = field(default_factory=list)  # those of `modules` that contain only stubs
    missing_modules: list[str] = field(default_factory=list)
    absence_remarks: list[str] = field(default_factory=list)  # the flags that say that nothing can be graded
    has_only_other_code: bool = False
    extra_parts: dict[str, list[Code]] = field(default_factory=dict)  # supply functions that a module lacks
    ignored_files: list[str] = field(default_factory=list)  # the remarks that could explain lost points

    def list_parts(self, module: str) -> list[Code]:
        return [self.modules[module], *self.extra_parts.get(module, [])]

    def flag_ignored(self, remark: str) -> None:
        self.flags.append(remark)
        self.ignored_files.append(remark)


def find_candidates(code_files: list[Code], course: CourseNames) -> dict[str, list[Code]]:
    """Return, for each module, the members of `code_files` that could be that module."""
    if course.notebooks:
        return find_lab_candidates(code_files, course)
    imported = {word for code in code_files for word in code.outline.imported}
    candidates: dict[str, list[Code]] = {}
    weak_matches: dict[str, list[Code]] = {}
    for code in code_files:
        name, defined = code.file.path.name, code.outline.defined
        name_match = course.match_module(name)
        overlaps = {module: defined & set(functions) for module, functions in course.functions.items()}
        modules = [module for module, overlap in overlaps.items() if len(overlap) > 1]
        is_unlisted = name_match in overlaps and name_match not in modules
        if name_match and is_unlisted and (overlaps[name_match] or not (modules or code.is_notebook)):
            modules.append(name_match)
        is_standalone = not modules and not name_match and names.get_stem(name) not in imported
        for module in [module for module, overlap in overlaps.items() if overlap and module not in modules]:
            # Any script may define a short name, so a single short name is weak evidence.
            is_distinctive = "_" in min(overlaps[module]) or course.search_module(name) == module
            if is_distinctive and (is_standalone or code.is_notebook):
                modules.append(module)
            elif code.is_notebook or (is_standalone and len(code_files) == 1):
                weak_matches.setdefault(module, []).append(code)
        for module in modules:
            candidates.setdefault(module, []).append(code)
    for module, matches in weak_matches.items():
        expected = set(course.functions[module])
        if not any(code.outline.implemented & expected for code in candidates.get(module, [])):
            candidates.setdefault(module, []).extend(matches)
    return candidates


def select_modules(contents: Contents, course: CourseNames) -> Selection:
    selection = Selection(flags=list(contents.errors), ignored_files=list(contents.errors))
    candidates = find_candidates(contents.code, course)
    missing = []
    assigned = {code for versions in candidates.values() for code in versions if not code.is_notebook}
    unnamed = [code for code in contents.code if not course.match_module(code.file.path.name)]
    unassigned = [code for code in unnamed if code not in assigned]
    for module in course.functions:
        versions = candidates.get(module)
        if not versions or not _select_module(module, versions, unassigned, course, selection):
            missing.append(module)
    selection.stub_modules = [module for module in missing if module in selection.modules]
    has_work = len(missing) < len(course.functions) or any(code.outline.defined for code in contents.code)
    selection.has_only_other_code = bool(contents.code) and not has_work
    if missing:
        _flag_ungradable(missing, contents.other_files, course, selection)
    if selection.modules:
        selection.missing_modules = [module for module in missing if module not in candidates]
    elif not selection.flags:
        expected = ", ".join(map(course.get_filename, missing))
        files = [*(code.file for code in contents.code), *contents.other_files]
        actual = _format_paths(files) or "no usable file"
        remark = f"No file has the name or the functions of {expected}. The upload holds {actual}."
        selection.flags, selection.absence_remarks = [remark], [remark]
    (selection.notes if selection.modules else selection.flags).extend(contents.warnings)
    return selection


def _select_module(
    module: str, versions: list[Code], unassigned: list[Code], course: CourseNames, selection: Selection
) -> bool:
    """Record in `selection` the best of `versions`, and any other file with a function that it lacks.

    `unassigned` are files that are no version of `module` but may supply such a function.
    Return whether any function of `module` is implemented.
    """
    expected = set(course.functions[module])
    scripts = {names.get_stem(code.file.path.name): code for code in versions if not code.is_notebook}
    named = {code for code in versions if course.match_module(code.file.path.name) == module}

    def list_helpers(code: Code) -> list[Code]:
        """Return the versions that `code` imports, if `code` is named after `module`."""
        imported = code.outline.imported - {names.get_stem(code.file.path.name)}
        return [scripts[name] for name in imported & scripts.keys()] if code in named else []

    def find_implemented(code: Code) -> set[str]:
        imported = code.outline.imported.union(*(helper.outline.implemented for helper in list_helpers(code)))
        can_import = code in named and not code.is_notebook
        return expected & (
            code.outline.implemented | (imported - code.outline.defined if can_import else set())
        )

    def rank(code: Code) -> tuple[object, ...]:
        path = code.file.path
        return (
            implemented_counts[code],
            code.file.version,
            path.name == course.get_filename(module),
            code in named,
            not code.is_notebook,
            -len(code.file.zips) - len(path.parts),
            [int(number) for number in re.findall(r"\d{1,9}", code.file.display_path)],
            len(code.source),
            code.file.display_path,
        )

    implemented_counts = {code: len(find_implemented(code)) for code in versions}
    started = [code for code in versions if implemented_counts[code] or not expected]
    oldest_first = sorted(started, key=lambda code: code.file.version)
    newest = {code.file.attachment: code.file.version for code in oldest_first}
    current = {code for code in started if code.file.version == newest[code.file.attachment]}
    parts = {helper for code in current for helper in list_helpers(code)}
    preferred = [code for code in versions if code in current and code not in parts]
    best = max(preferred or started or versions, key=rank)
    selection.modules[module] = best
    selection.rejected += [code for code in versions if code is not best]

    best_path, supplied = best.file.display_path, find_implemented(best)
    filename = course.get_filename(module)
    for code in [] if course.notebooks else [*sorted(current - parts, key=rank, reverse=True), *unassigned]:
        if functions := sorted(expected & code.outline.implemented - supplied):
            selection.extra_parts.setdefault(module, []).append(code)
            selection.notes.append(f"{code.file.display_path} was graded for {', '.join(functions)}.")
            supplied.update(functions)
    selected = selection.list_parts(module)
    alternatives = [
        code
        for code in started
        if code not in parts and code is not best and not _is_contained_in(code, best)
        if not selected[1:]
        or find_conflicts([part.text for part in (*selected, code)], code.outline.implemented & expected)
    ]
    conflicts = [code for code in alternatives if code in current]
    same_attachment = [code.file for code in versions if code.file.attachment == best.file.attachment]
    if any(file.version > best.file.version for file in same_attachment):
        remark = f"{best_path} was graded, because the newer upload of {filename} holds no work."
        selection.flags.append(remark)
    if conflicts:
        paths = _format_paths(code.file for code in conflicts)
        qualifier = " where both define a function" if set(conflicts) & set(selected) else ""
        remark = f"More than one file could be {filename}. {best_path} was graded, not {paths}{qualifier}."
        selection.flag_ignored(remark)
    elif alternatives:
        paths = _format_paths(code.file for code in alternatives)
        selection.notes.append(f"{best_path} was graded, not the earlier {paths}.")
    elif best.file.entry.name != filename:
        selection.notes.append(f"{best_path} was graded as {filename}.")
    if (
        expected
        and not (started or supplied)
        and not expected & best.outline.defined
        and not best.outline.imported
    ):
        selection.flags.append(f"{best_path} defines none of the functions of {filename}.")
    return bool(supplied or started or not expected)


def _is_contained_in(code: Code, other: Code) -> bool:
    """Return whether `other` has all code lines of `code` in order, as with a script and its notebook."""
    other_lines = map(bytes.rstrip, other.source.splitlines())
    code_lines = map(bytes.rstrip, code.source.splitlines())
    is_copy = code.is_notebook != other.is_notebook or code.source.split() == other.source.split()
    statements = (line for line in code_lines if line and not line.startswith((b"#", b"get_ipython()")))
    return is_copy and all(line in other_lines for line in statements)


def _flag_ungradable(
    missing: list[str], files: list[File], course: CourseNames, selection: Selection
) -> None:
    """Flag the members of `files` that cannot be graded but may contain a `missing` module."""
    for file in files:
        suffix = names.get_suffix(file.path.name)
        if suffix in names.ARCHIVES:
            selection.flag_ignored(f"{file.display_path} was not opened: only zip archives are.")
        elif suffix in names.DOCUMENTS | {".pyc"} and course.match_module(file.path.name) in missing:
            selection.flag_ignored(f"{file.display_path} is not graded: only .py files and notebooks are.")
        elif suffix != names.NOTEBOOK:  # an unreadable notebook is already flagged
            continue
        selection.ungradable_files.append(file)


def _format_paths(files: Iterable[File]) -> str:
    return join_truncated([file.display_path for file in files], 5, ", ")
