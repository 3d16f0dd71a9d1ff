"""`grader.check` in a student's own notebook: runs the public cases on the notebook's current variables."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from selfcheck.lab.kernel import Kernel
from selfcheck.lab.notebook_run import NotebookRun
from selfcheck.lab.questions import QUESTIONS_FILE, parse_labs
from selfcheck.rubric import ROOT, read_handout


class Notebook:
    """Has the methods of `otter.Notebook` that a lab's cells call."""

    def __init__(self, *_: Any, **__: Any) -> None:
        (self._lab,) = parse_labs((ROOT / QUESTIONS_FILE).read_text(encoding="utf-8")).values()
        self._seconds = read_handout().rubric.limits.call_seconds
        self._namespace = sys._getframe(1).f_globals

    def check(self, question: str) -> None:
        kernel = Kernel(Path("notebook"), self._namespace)
        run = NotebookRun(self._lab, lambda request, _: kernel.call(request), self._seconds)
        ids = {entry.name: key for key, entry in self._lab.questions.items()}
        if question not in ids:
            return print(f"{question} has no public tests. Those that have are: {', '.join(ids)}.")
        run.run_question(ids[question])
        results, cases = run.results[ids[question]], self._lab.questions[ids[question]].cases
        pass_count = sum(not result.failure for result in results)
        print(f"{question}: {pass_count} of {len(results)} public tests pass.")
        for result, case in zip(results, cases, strict=True):
            lines = result.failure.format_lines() if result.failure else case.success_message.splitlines()
            print("".join(f"  {line}\n" for line in lines), end="")
        return None

    def check_all(self) -> None:
        for question in self._lab.questions.values():
            self.check(question.name)

    def export(self, *_: Any, **__: Any) -> None:
        """Write submission.zip from the saved notebook, and check it."""
        command = [sys.executable, "-X", "utf8", "-m", "selfcheck"]
        process = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
        print(process.stdout + process.stderr, end="")
