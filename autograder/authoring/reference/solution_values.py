"""Runs a master's solution for the values that its notebook lacks: autotests, and outputs of unrun tests."""

import json
import re
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import yaml

from autograder.course import Course
from autograder.course.contents import list_runtime_files
from autograder.course.masters import nbgrader, read_masters
from autograder.course.masters.master import VALUES_FILE, Cell, Master
from autograder.errors import UsageError
from autograder.files.writing import write_atomically
from autograder.runner.checker import Job, Result
from autograder.runner.client import ForkServer
from autograder.runner.confinement import detect_confinement
from autograder.runner.labs import create_run
from autograder.runner.pool import grade_all
from autograder.runner.session import Session
from selfcheck.execution.protocol import Stopped
from selfcheck.lab.notebook_run import NotebookRun
from selfcheck.loading.magics import CellConverter
from selfcheck.rubric import hash_content, hash_file


def find_stale_notebooks(course: Course) -> list[str]:
    file = course.root / VALUES_FILE
    stored = json.loads(file.read_bytes()) if file.exists() else {}
    masters = (master for master in course.masters.values() if master.unevaluated)
    return [
        m.path.name for m in masters if stored.get(m.path.name, {}).get("digest") != _hash_inputs(m, course)
    ]


def store_values(course: Course) -> None:
    values: dict[str, dict[str, str]] = {}

    def add_values(job: _EvaluationJob, result: dict[str, str] | Result) -> None:
        if isinstance(result, Result):
            raise UsageError(result.fault)
        master = course.masters[job.module]
        values[master.path.name] = result | {"digest": _hash_inputs(master, course)}

    with tempfile.TemporaryDirectory(prefix="grade-") as directory:
        modules = [module for module, master in course.masters.items() if master.unevaluated]
        jobs = [_EvaluationJob(Path(directory), (), module=module) for module in modules]
        grade_all(jobs, add_values, course, detect_confinement(), 1)
    write_atomically(course.root / VALUES_FILE, json.dumps(values, indent=1).encode() + b"\n")
    read_masters.cache_clear()


def _hash_inputs(master: Master, course: Course) -> str:
    files = [*master.source_files, *list_runtime_files(course)]
    sources = [cell["source"] * (cell["cell_type"] == "code") for cell in master.cells]
    return hash_content(repr([sources, sorted(master.unevaluated), *map(hash_file, files)]).encode())


@dataclass(frozen=True)
class _EvaluationJob(Job):
    module: str = ""

    def run(self, session: Session, server: ForkServer) -> Any:
        master = session.course.masters[self.module]
        with closing(self.create_backend(self.module, session, server)) as backend:
            run = create_run(session.course, self.module, backend)
            try:
                return (_expand_autotests if nbgrader.is_nbgrader_source(master) else _record_outputs)(
                    master, run
                )
            except (UsageError, Stopped) as error:
                return Result(fault=str(error))


def _record_outputs(master: Master, run: NotebookRun) -> dict[str, str]:
    run.run_notebook(master.solution_source)
    outputs = {
        case.cell_number: run.outputs.get((number, case.name), "")
        for number, question in master.lab.questions.items()
        for case in question.cases
    }
    return {key: outputs.get(cell["number"], "") for key, cell in master.unevaluated.items()}


def _expand_autotests(master: Master, run: NotebookRun) -> dict[str, str]:
    keys = {cell["number"]: key for key, cell in master.unevaluated.items()}
    values = {}
    for cell in (cell for cell in master.solution_cells if cell["cell_type"] == "code"):
        if key := keys.get(cell["number"]):
            values[key] = _expand_cell(master.unevaluated[key], master, run)
        else:
            run.run_step("run_cell", CellConverter().convert_cell(cell["source"]))
    return values


def _expand_cell(cell: Cell, master: Master, run: NotebookRun) -> str:
    """Return the source of `cell` with each autotest comment replaced by its assertions, and run it."""

    def evaluate(code: str) -> str:
        outcome = run.run_step("run_cell", CellConverter().convert_cell(code))
        if outcome.error:
            master.raise_error(cell["number"], f"the solution fails in an autotest: {outcome.error.summary}")
        text = outcome.printed
        return text[1:-1].replace('"', '\\"') if text.startswith(("'", '"')) else text

    def render(template: str, **values: Any) -> str:
        return jinja2.Template(template).render(values)

    config, lines, pending = nbgrader.read_config(master.path.parent), list[str](), list[str]()
    try:
        kernels = yaml.safe_load((master.path.parent / nbgrader.AUTOTESTS_FILE).read_bytes())
        spec = kernels.get(master.metadata.get("kernelspec", {}).get("name")) or kernels["python3"]
        setup = [spec.get("setup") or ""]
        for line in cell["source"].split("\n"):
            if not (match := re.match(rf"\s*#(.*?){re.escape(config['autotest_delimiter'])}(.*)", line)):
                pending.append(line)
                continue
            evaluate("\n".join(pending + setup))
            lines, pending, setup = lines + pending + setup, [], []
            for snippet in filter(None, map(str.strip, match[2].split(";"))):
                type_name = evaluate(render(spec["dispatch"], snippet=snippet))
                for test in spec["templates"].get(type_name) or spec["templates"]["default"]:
                    code = render(spec["normalize"], snippet=render(test["test"], snippet=snippet))
                    if config["hashed_delimiter"] in match[1]:
                        salt = hash_content(f"{cell['source']}{len(lines)}".encode())[:8]
                        code = render(spec["hash"], snippet=code, salt=salt)
                    message = render(test["fail"], snippet=snippet).replace('"', '\\"')
                    lines.append(render(spec["check"], snippet=code, value=evaluate(code), message=message))
    except (OSError, yaml.YAMLError, jinja2.TemplateError, LookupError, TypeError, AttributeError) as error:
        problem = f"{type(error).__name__}: {' '.join(str(error).split())}"
        master.raise_error(
            cell["number"], f"its autotests need a valid {nbgrader.AUTOTESTS_FILE} ({problem})."
        )
    evaluate("\n".join(pending))
    return "\n".join([*lines, *pending, spec.get("success") or ""]).rstrip()
