PYTHON ?= python3.15
VENV ?= .venv
BIN = $(VENV)/bin
# Nothing is compiled. MiniSom, which a test compares with, is plain Python but publishes no wheel.
INSTALL ?= $(BIN)/pip install --quiet
PINNED = -c constraints.txt --only-binary :all: --no-binary minisom
# Many tests wait for a time limit, so four processes suit two cores. Tests of one file share their fixtures.
JOBS ?= 4
PYTEST = OMP_NUM_THREADS=1 $(BIN)/pytest -q -n $(JOBS) --dist loadfile --no-loadscope-reorder
# The tests start the grader many times, and each start would compile it anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install install-dev demo test audit test-installs test-peers lint bench-install

install: $(VENV)/installed
install-dev: $(VENV)/installed-dev

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) $(PINNED) -e .
	touch $@

$(VENV)/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) $(PINNED) -e '.[dev]'
	touch $@ $(VENV)/installed

demo: install
	$(BIN)/grade demo

# The self-check replaces parts of Python while it runs, so it has a process to itself.
test: install-dev
	$(BIN)/pytest -q tests
	$(PYTEST) autograder/tests

audit: install-dev
	$(BIN)/pytest -q -s -m audit autograder/tests/authoring/test_audit.py

test-installs: install-dev
	$(PYTEST) -m installs autograder/tests

test-peers: install-dev
	$(INSTALL) -c constraints.txt nbgrader 'otter-grader>=7,<8'
	$(BIN)/pytest -q -m peers autograder/tests/authoring/test_peers.py

lint: install-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# Only neupy's gas is used, and that does without the TensorFlow that neupy asks for.
bench-install: install-dev
	$(BIN)/pip install --quiet -e '.[bench]'
	$(BIN)/pip install --quiet --no-deps neupy==0.8.2
