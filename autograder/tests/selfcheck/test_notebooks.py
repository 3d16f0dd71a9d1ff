"""A notebook or file is loaded as Jupyter and Python would run it. All submissions are synthetic."""

import json
import random
import sys
from contextlib import chdir
from textwrap import indent

import pytest
from jupyter_client.manager import start_new_kernel

from autograder.course import PACKAGE, load_course
from autograder.intake import collect_uploads
from selfcheck.execution.executor import Executor
from selfcheck.loading.loader import LoadRules
from selfcheck.loading.notebooks import convert_notebook
from selfcheck.loading.statements import split_statements

RUBRIC = load_course(PACKAGE / "authoring/template").rubric
NAMES = ["value_range", "first", "second"]
CELL_TEMPLATES = [
    "{code}",
    "\n\n{indented}",
    "{prompted}",
    "%%time\n{code}",
    "\n  %%capture output\n{indented}",
    "%%capture\n%%time\n{code}",
    "%%timeit -n1 -r1\n{code}",
    "%%script false --no-raise-error\n{code}",
    "%%markdown\n{code}",
    "%config InteractiveShell.cache_size = 9\n{code}\nlisting = !echo {number}",
    "len?\n%time number = {number}\n{name} = lambda number=number: number",
    "number = %time {number}\ndef {name}(number=number):\n    %pwd\n    return (number\n        % 1000)",
    'text = """\n{code}\n%d !"""',
    "{code}\nprint('unclosed'",
    ("%%writefile {module}.py\n{code}", "from {module} import {name}"),
    ("%%writefile {module}.py\nif __name__ == '__main__':\n{indented}", "%run {module}.py"),
]


def generate_cells(rng, notebook_number):
    """Return the sources of a notebook's cells, in the order in which they are run."""
    cells = []
    for number in range(rng.randint(1, 7)):
        name, template = rng.choice(NAMES), rng.choice(CELL_TEMPLATES)
        code = f"def {name}():\n    return {number}"
        fields = {"name": name, "number": number, "code": code, "indented": indent(code, "  ")}
        fields |= {
            "prompted": ">>> " + code.replace("\n", "\n... "),
            "module": f"m{notebook_number}_{number}",
        }
        cells += [
            source.format(**fields) for source in ([template] if isinstance(template, str) else template)
        ]
    return cells


def build_notebook(cells):
    """Return notebook JSON for `cells`, which are (execution count, source) pairs in document order."""
    return json.dumps({"cells": [{"cell_type": "code", "execution_count": n, "source": s} for n, s in cells]})


def load_upload(directory, files):
    """Stage `files` as the grader does, and return the executor that has loaded their module."""
    (directory / "ann").mkdir(parents=True)
    for name, text in files.items():
        (directory / "ann" / name).write_text(text, encoding="utf-8")
    (upload,) = collect_uploads(directory / "ann", directory / "staging", RUBRIC, is_single=True)
    rules = LoadRules("scaling", ["value_range", "NearestMean"], [], 8, {"scaling": ""})
    executor, modules = Executor(upload.directory, upload.directory, rules), set(sys.modules)
    executor.load(lambda *_: None)
    for name in sys.modules.keys() - modules:
        if str(directory) in str(getattr(sys.modules[name], "__file__", "")):
            del sys.modules[name]
    return executor


@pytest.fixture
def kernel(tmp_path):
    with chdir(tmp_path):
        manager, client = start_new_kernel()
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_the_loaded_functions_are_those_of_a_real_kernel(kernel, tmp_path):
    rng, compared_count = random.Random(21), 0
    probe = f"{{name: globals()[name]() for name in {NAMES} if name in globals()}}"
    for notebook_number in range(40):
        cells = ["%xdel first\n%xdel second\ndef value_range():\n    return -1"]
        cells += generate_cells(rng, notebook_number)
        for source in cells:
            kernel.execute(source, stop_on_error=False, reply=True, timeout=60)
        reply = kernel.execute("", user_expressions={"probe": probe}, reply=True, timeout=60)
        expected = eval(reply["content"]["user_expressions"]["probe"]["data"]["text/plain"])

        shuffled = rng.sample(list(enumerate(cells, 1)), len(cells))
        module = load_upload(tmp_path / str(notebook_number), {"work.ipynb": build_notebook(shuffled)}).module
        actual = {name: getattr(module, name)() for name in NAMES if hasattr(module, name)}
        # From a cell with a syntax error, the loader also keeps a function that no other cell defines.
        recovered = {name for name in actual if any(f"{name}():" in c and "unclosed" in c for c in cells)}
        assert {
            name: actual[name] for name in actual if name in expected or name not in recovered
        } == expected, cells
        compared_count += len(expected)
    assert compared_count > 70


CORRECT, DRAFT = "def value_range():\n    return 'right'\n", "def value_range():\n    return 'draft'\n"
STUB = "def value_range():\n    raise NotImplementedError\n"
BROKEN = "def unused(:\n    pass\n"
STOP_WORDS = "WORDS = [\n" + "'right',\n" * 60 + "]\ndef value_range():\n    return WORDS[0]\n"
COLAB_EXPORT = "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n"
NOTEBOOKS = {
    "import run again": [
        (9, "import string"),
        (2, "WORD = string.capwords('right').lower()"),
        (3, "def value_range(word=WORD):\n    return word"),
    ],
    "never run": [(1, CORRECT), (None, DRAFT)],
    "only the stub was run": [(1, STUB), (None, CORRECT)],
    "stub run last": [(1, CORRECT), (2, STUB)],
    "outputs cleared": [(None, DRAFT), (None, CORRECT)],
    "main guard": [
        (1, "if __name__ == '__main__':\n    WORD = 'right'\ndef value_range():\n    return WORD")
    ],
    "module written": [(1, f"%%writefile scaling.py\n{CORRECT}")],
    "data written": [
        (1, "%%writefile w.txt\nri"),
        (2, "%%writefile -a w.txt\nght"),
        (3, "with open('w.txt') as f: W = f.read()\ndef value_range():\n    return W.replace('\\n', '')"),
    ],
}
SCRIPTS = {
    "long list": BROKEN + STOP_WORDS,
    "old code in a string": f'{CORRECT}"""\n{"x = 1\n" * 60}{DRAFT}"""\n{BROKEN}',
    "unclosed docstring": 'def unused():\n    """Open\n' + CORRECT.replace(":", ':\n    """Doc"""'),
    "unclosed docstring and old code": f'def unused():\n    """Open\n{CORRECT}"""\n{DRAFT}"""\n',
    "unclosed bracket": f"x = [1, 2\n{STOP_WORDS}",
    "decorated": f"{BROKEN}import functools\n@functools.lru_cache(\nmaxsize=2)\n{CORRECT}",
    "misindented definition": f"{CORRECT}\n def other():\n    pass\n",
    "compile error": f"def unused():\n    nonlocal x\n{CORRECT}return 1\n",
    "pasted output": CORRECT + "Epoch 1: it's (0.5\n  [[1. 2.]\n0.25\nloss\n" * 1250,
    "nbconvert": f"get_ipython().run_cell_magic('time', '', {CORRECT!r})\n",
    "colab": COLAB_EXPORT + indent(CORRECT, "# ") + "\n!pip install x\n",
    "notebook named as a script": build_notebook([(1, CORRECT)]),
}
UPLOADS = {name: {"work.ipynb": build_notebook(cells)} for name, cells in NOTEBOOKS.items()}
UPLOADS |= {name: {"scaling.py": source} for name, source in SCRIPTS.items()}
UPLOADS |= {
    "script named as a notebook": {"work.ipynb": CORRECT},
    "saved by a browser": {"work.ipynb.json": build_notebook([(1, CORRECT)])},
    "notebook that is run": {
        "work.ipynb": build_notebook(
            [(1, "%run /drive/my-tools.ipynb\ndef value_range():\n    return WORD")]
        ),
        "my-tools.ipynb": build_notebook([(1, "  WORD = 'right'")]),
    },
    "two notebooks with one helper's name": {
        "a.ipynb": build_notebook(
            [(1, f"WORD = 'draft'\n{STUB}class NearestMean:\n    def fit(s): return 1")]
        ),
        "b.ipynb": build_notebook([(1, "WORD = 'right'\ndef value_range():\n    return WORD")]),
    },
    "a script and a notebook": {
        "scaling.py": CORRECT,
        "b.ipynb": build_notebook(
            [(1, "%run -i -n scaling.py\nclass NearestMean:\n    def fit(s): return 1")]
        ),
    },
}


@pytest.mark.parametrize("name", UPLOADS)
def test_correct_definition_is_loaded(tmp_path, name):
    assert load_upload(tmp_path, UPLOADS[name]).module.value_range() == "right"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n "cells": [\n<<<<<<< HEAD\n', "merge conflict"),
        (" ", "it is empty"),
        ('{"cells": [{"sour', "cut off"),
        ("<!DOCTYPE html>", "web page"),
        ("version https://git-lfs.example/spec", "Git LFS"),
        ("[]", "not a notebook"),
    ],
)
def test_invalid_notebook_error_states_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        convert_notebook(content.encode())


def test_syntax_error_records_line_and_defined_name():
    statements = split_statements(f"{CORRECT}\n@decorate\ndef broken():\n    x = = 1\n{DRAFT}", "file.py")
    actual = [(statement.defines, statement.line, bool(statement.syntax_error)) for statement in statements]
    assert actual == [("value_range", 1, False), ("broken", 6, True), ("value_range", 7, False)]
