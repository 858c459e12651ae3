PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin
export UV_COMPILE_BYTECODE := 1

.PHONY: install demo test lint test-slow test-server test-browser test-neural test-other-pulp test-wheel

install: .venv/.installed

demo: install
	$(BIN)/efire demo

test: install
	$(BIN)/pytest -q -n 2

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-slow: install
	$(BIN)/pytest -q -n 2 -m slow

test-server: install
	$(BIN)/pytest -q -m server

test-browser: install
	$(BIN)/pytest -q -m browser

# In an environment of its own, so that the other tests show that nothing else needs PyTorch or spaCy.
test-neural: $(UV)
	UV_PROJECT_ENVIRONMENT=.venv-neural $(UV) sync --quiet --locked --inexact --extra text --python $(PYTHON)
	.tools/bin/pip --python .venv-neural/bin/python install --quiet torch==2.13.0 transformers
	.ci/spacy-model .venv-neural/bin/python
	.venv-neural/bin/pytest -q -m 'neural or text'

# The lock file gives PuLP 3 to Python 3.11, and PuLP 4 to later ones.
test-other-pulp: install
	.ci/other-pulp

test-wheel: install
	.ci/wheel

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv

.venv/.installed: pyproject.toml uv.lock | $(UV)
	$(UV) sync --quiet --locked --inexact --extra dask --python $(PYTHON)
	touch $@
