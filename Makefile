PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin
export UV_COMPILE_BYTECODE := 1

.PHONY: install demo test test-server test-browser lint

install: .venv/.installed

demo: install
	$(BIN)/efire demo

test: install
	$(BIN)/pytest -q -n 2

test-server: install
	$(BIN)/pytest -q -m server

test-browser: install
	$(BIN)/pytest -q -m browser

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv

.venv/.installed: pyproject.toml uv.lock | $(UV)
	$(UV) sync --quiet --locked --inexact --extra dask --python $(PYTHON)
	touch $@
