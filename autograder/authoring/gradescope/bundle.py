"""Builds the files of the Gradescope zip: its two scripts, and this project in its checkout layout."""

from importlib import metadata
from pathlib import Path

import tomli_w

from autograder.course import PACKAGE, SELFCHECK, Course, list_files
from autograder.course.contents import (
    collect_check_files,
    list_master_files,
    list_runtime_files,
    resolve_imports,
)
from autograder.course.requirements import list_requirements
from autograder.course.rubric import dump_rubric
from selfcheck.loading.libraries import parse_distribution_name
from selfcheck.mistakes import MISTAKES_FILE

SCRIPT_DIRECTORY = Path(__file__).parent
EXCLUDED_DIRECTORIES = ("bundled", "authoring/template", "tests")


def build_bundle_files(course: Course) -> dict[str, bytes]:
    rubric = course.rubric
    checks = [
        p for n in rubric.assigned for hidden in (False, True) for p in collect_check_files(course, n, hidden)
    ]
    models = resolve_imports(
        course, [course.root / f"{module}.py" for module in rubric.modules if not rubric.notebooks]
    )
    paths = {
        path.relative_to(course.root): path
        for path in [
            *checks,
            *models,
            *list_runtime_files(course),
            *list_master_files(course),
            *course.private_directory.glob("warm_up.py"),
            *course.root.glob(MISTAKES_FILE),
        ]
    }
    for path in [*list_files(SELFCHECK), *list_files(PACKAGE)]:
        if not any(path.is_relative_to(PACKAGE / name) for name in EXCLUDED_DIRECTORIES):
            paths[path.relative_to(PACKAGE.parent)] = path

    files = {f"project/{name.as_posix()}": path.read_bytes() for name, path in sorted(paths.items())}
    files["project/grading/rubric.toml"] = tomli_w.dumps(dump_rubric(rubric)).encode()
    required = [line for line in metadata.requires("unsupervised-assignment") or [] if "extra ==" not in line]
    required += list_requirements(course)
    names = {parse_distribution_name(line) for line in required}
    installed = {(parse_distribution_name(d.name), d.version) for d in metadata.distributions() if d.name}
    pins = [f"{name}=={version}\n" for name, version in sorted(installed) if name in names]
    files["requirements.txt"] = "".join(f"{line}\n" for line in required).encode()
    files["constraints.txt"] = "".join(pins).encode()
    return files | {name: (SCRIPT_DIRECTORY / name).read_bytes() for name in ("setup.sh", "run_autograder")}
