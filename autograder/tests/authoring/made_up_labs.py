"""Made-up assignments in the formats of Otter-Grader and nbgrader, with submissions and their scores.

test_importing.py grades them, and test_peers.py confirms that the original tools give these scores.
"""

import pytest

from benchmarks.peers import (
    create_cell,
    create_nbgrader_cell,
    create_question,
    write_notebook,
    write_submission,
)

DATA = "city,rain\nAlby,3\nBrok,5\nAlby,4\n"


def configure(text, source):
    return f'""" # BEGIN TEST CONFIG\n{text}\n""" # END TEST CONFIG\n{source}'


OTTER_CONFIG = """# ASSIGNMENT CONFIG
name: rain
files: [data, units.py]
autograder_files: [key.txt]
seed: {variable: rng_seed, autograder_value: 713, student_value: 42}
generate: true"""
OTTER_CELLS = [
    create_cell("raw", OTTER_CONFIG),
    create_cell("code", "## Ignore ##\nsecret_note = 1"),
    create_cell(
        "code",
        "import numpy as np\nimport pandas as pd\nimport units\n%matplotlib inline\nsecret = 1 # IGNORE",
    ),
    create_cell("code", "rain = pd.read_csv('data/rain.csv')\nrng_seed = 713"),
    *create_question(
        "q1\npoints: 3",
        "x = rain['rain'].sum() # SOLUTION",
        (configure("points: 0\nfailure_message: Add the column up.", "bool(x > 0)"), "True"),
        ("int(x)", "12"),
        ("# HIDDEN\nint(x) % 4", "0"),
        ("# hidden\nprint(units.to_cm(x))", "1.2\n"),
    ),
    *create_question(  # reuses x, and has only hidden tests
        "q2\npoints: [1, 0.5]",
        "x = rain.groupby('city')['rain'].sum() # SOLUTION",
        ("# HIDDEN\nx.to_dict()", "{'Alby': 7, 'Brok': 5}"),
        ("# HIDDEN\nassert len(x) == 2", ""),
    ),
    *create_question(
        "q3\npoints: {each: 2}\nall_or_nothing: true",
        "def double(n):\n    # BEGIN SOLUTION\n    return secret_factor * n\n    # END SOLUTION\n"
        "secret_factor = 2 # SOLUTION NO PROMPT",
        ("double(2)", "4"),
        ("# HIDDEN\nfor n in (0, 3):\n    print(double(n))", "0\n6\n"),
    ),
    *create_question(  # a mutation persists, and a new name does not
        "q4\ncheck_cell: false",
        "# BEGIN SOLUTION NO PROMPT\nitems = []\n# END SOLUTION\n"
        '""" # BEGIN PROMPT\nitems = ...\n"""; # END PROMPT',
        ("items.append(1); added = 1", ""),
        ("items", "[1]"),
        ("'added' in globals()", "False"),
    ),
    *create_question(
        "q5",
        "draw = int(np.random.default_rng(rng_seed).integers(10**6)) # SOLUTION",
        (
            configure(
                "points: 2\nhidden: true",
                "draw == np.random.default_rng(int(open('key.txt').read())).integers(10**6).item()",
            ),
            "True",
        ),
        ("isinstance(draw, int)", "True"),
    ),
    *create_question("q6\nmanual: true\npoints: 2", create_cell("markdown", "The secret reason.")),
]
OTTER_ANSWERS = {
    "q1": "x = sum(rain['rain'])",
    "q2": "x = rain.groupby('city').rain.sum()",
    "q3": "def double(n):\n    return n + n",
    "q4": "items = list()",
    "q5": "draw = int(np.random.default_rng(rng_seed).integers(10**6))",
}
OTTER_SCORES = {"q1": 3, "q2": 1.5, "q3": 4, "q4": 1, "q5": 2}
# By student: the cells that differ from OTTER_ANSWERS, and the scores that differ from OTTER_SCORES.
OTTER_CLASS = {
    "right": ({}, {}),
    "slips": (
        {
            "q1": "x = 16",
            "q2": "x = rain.groupby('city').rain.max()\n1 / 0\nx = rain.groupby('city').rain.sum()",
            "q3": "def double(n):\n    return n * n",
            "q4": "items = [0]",
            "q5": "draw = 5",
        },
        {"q1": 1, "q2": 0.5, "q3": 0, "q4": 2 / 3, "q5": 0},
    ),
    "moved": (  # without its check cell, q1 is tested at the end; the last check of q3 counts
        {
            'grader.check("q1")': None,
            "q3": "def double(n): return 0\ngrader.check('q3')\ndef double(n): return 2 * n",
            "q4": "items = []\ndef broken(:",
            'grader.check("q5")': "grader.check('q5')\ndraw = None",
        },
        {"q1": 0, "q4": 1 / 3},
    ),
}

FUNCTION_CELLS = [
    create_cell(
        "markdown",
        "```otter\n# ASSIGNMENT CONFIG\ntests: {ok_format: false}\n"
        "generate: {seed: 5, points_possible: 10}\n```",
    ),
    create_cell("code", "import numpy as np"),
    *create_question(
        "mean\npoints: 3",
        "def mean(values):\n    return sum(values) / len(values) # SOLUTION",
        ("def test_pair(mean, np):\n    assert np.isclose(mean([1, 2]), 1.5)\n\ntest_pair(mean, np)", ""),
        (
            "# HIDDEN\ndef test_triple(env, absent):\n"
            "    assert absent is None and env['mean']([1, 2, 6]) == 3",
            "",
        ),
    ),
    *create_question(
        "draw",
        "draw = np.random.randint(10**6) # SOLUTION",
        ("def test_seed(draw, np):\n    assert draw == np.random.RandomState(5).randint(10**6)", ""),
    ),
]
FUNCTION_ANSWERS = {
    "mean": "def mean(v):\n    return (v[0] + v[-1]) / 2",
    "draw": "draw = np.random.randint(10**6)",
}
FUNCTION_SCORES = {"mean": 1.5, "draw": 1, "total": 6.25}

AUTOTESTS = """python3:
    setup: "import hashlib"
    hash: 'hashlib.sha1(b"{{salt}}" + {{snippet}}.encode()).hexdigest()'
    dispatch: "type({{snippet}})"
    normalize: "str({{snippet}})"
    check: 'assert {{snippet}} == \"\"\"{{value}}\"\"\", \"\"\"{{message}}\"\"\"'
    success: "print('ok')"
    templates:
        default:
            - {test: "{{snippet}}", fail: "{{snippet}} has another value"}
        float:
            - {test: "type({{snippet}})", fail: "{{snippet}} is no float"}
            - {test: "round({{snippet}}, 1)", fail: "{{snippet}} is off"}
"""
NBGRADER_CONFIG = """c = get_config()
c.ClearSolutions.begin_solution_delimeter = "START ANSWER"
c.ClearSolutions.end_solution_delimeter = "STOP ANSWER"
c.ClearSolutions.code_stub = {"python": "raise NotImplementedError  # to do"}
c.Execute.timeout = 3
c.CourseDirectory.ignore = [".ipynb_checkpoints", "secret*"]
c.CourseDirectory.course_id = "made-up"
"""
HIDDEN = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
NBGRADER_NOTEBOOKS = {
    "one.ipynb": [
        create_nbgrader_cell("setup", "import warnings\nLIMIT = len(open('rain.csv').readlines())", "locked"),
        create_nbgrader_cell(
            "half",
            "def half(n):\n    # START ANSWER\n    return n / 2  # secret\n    # STOP ANSWER",
            "solution",
        ),
        create_nbgrader_cell(
            "half_test",
            "assert half(4) == 2\n" + HIDDEN.format("assert half(3) == 1.5, 'secret'"),
            "grade",
            points=2,
        ),
        create_nbgrader_cell(
            "partial", "def score(n): return half(n) == n / 2\nsum(map(score, [1, 2, 4]))", "grade", points=3
        ),
        create_nbgrader_cell("falsy", "score(2) and None is LIMIT", "grade", points=0.5),
        create_nbgrader_cell("limit", "secret = limit = LIMIT", "solution"),
        create_nbgrader_cell("limit_test", "assert limit == LIMIT == 4", "grade", points=1),
        create_nbgrader_cell(
            "why", "The secret reason.", "grade", "solution", points=2, cell_type="markdown"
        ),
    ],
    "two.ipynb": [
        create_nbgrader_cell("third", "def third(n):\n    return n / 3  # secret", "solution"),
        create_nbgrader_cell(
            "auto", "### AUTOTEST third(1); [third(3)]\n### HASHED AUTOTEST third(2)", "grade", points=1
        ),
        create_nbgrader_cell(
            "style",
            "Tidy?\n=== BEGIN MARK SCHEME ===\nsecret\n=== END MARK SCHEME ===",
            "task",
            "locked",
            points=1,
            cell_type="markdown",
        ),
    ],
}
NBGRADER_ANSWERS = {
    "half": "def half(n):\n    return n * 0.5",
    "limit": "limit = 4",
    "why": "Because.",
    "third": "third = lambda n: n / 3",
}
NBGRADER_SCORES = {"half_test": 2, "partial": 3, "falsy": 0.5, "limit_test": 1, "auto": 1}
NBGRADER_CLASS = {
    "right": ({}, {}),
    "slips": (
        {
            "half": "def half(n):\n    return n // 2",
            "why": "YOUR ANSWER HERE",
            "third": "third = lambda n: round(n / 3, 1) + (n == 2)",
        },
        {"half_test": 0, "partial": 2, "why": 0, "auto": 0},
    ),
    "edits": (  # the locked cell, the test and the data are restored, and a warning fails a test
        {
            "setup": "import warnings\nLIMIT = 9",
            "half": "def half(n):\n    warnings.warn('careful')\n    return n / 2",
            "limit": "limit = 9",
            "limit_test": "pass",
            "third": "def third(n):\n    return n / 3\nwhile True: pass",
        },
        {"half_test": 0, "partial": 0, "falsy": 0, "limit_test": 0},
    ),
}


def write_otter_master(directory):
    files = {
        "data/rain.csv": DATA,
        "units.py": "def to_cm(mm):\n    return mm / 10\n",
        "key.txt": "713",
        "secret.csv": "",
    }
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)
    return write_notebook(directory / "lab 1.ipynb", OTTER_CELLS)


def write_nbgrader_course(root):
    for name, cells in NBGRADER_NOTEBOOKS.items():
        write_notebook(root / "source/ps" / name, cells)
    (root / "source/ps/rain.csv").write_text(DATA)
    (root / "source/ps/secret.csv").touch()
    (root / "autotests.yml").write_text(AUTOTESTS)
    (root / "nbgrader_config.py").write_text(NBGRADER_CONFIG)
    return root / "source/ps"


def write_otter_class(release, directory):
    for student, (changes, _) in OTTER_CLASS.items():
        write_submission(release, directory / student / release.name, OTTER_ANSWERS | changes)
    return directory


def write_nbgrader_class(release, directory):
    for student, (changes, _) in NBGRADER_CLASS.items():
        for name in NBGRADER_NOTEBOOKS:
            write_submission(release / name, directory / student / "ps" / name, NBGRADER_ANSWERS | changes)
        (directory / student / "ps/rain.csv").write_text("edited")
        (directory / student / "ps/timestamp.txt").write_text(
            f"2027-01-0{3 if student == 'edits' else 1} 12:00:00.5 UTC"
        )
    return directory


def assert_scores(rows, expected):
    """Assert that `rows` of grades.csv have the scores `expected`, by student, rounded down to hundredths."""
    actual = {
        student: {key: float(rows[student][key] or "nan") for key in scores}
        for student, scores in expected.items()
    }
    assert actual == {student: pytest.approx(scores, abs=0.0099) for student, scores in expected.items()}
