PYTHON ?= python3
BIN := .venv/bin
# One more than the cores, since a test often waits for a browser or a server to start.
WORKERS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)

.PHONY: run test lint lint-js axe bench

run: .venv/.run
	$(BIN)/battleship serve $(ARGS)

# Compiled first, or each server that a test starts might have to do that again.
test: .venv/.dev
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses=$(WORKERS) --dist=worksteal $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

lint-js: .venv/.run
	npx --yes @biomejs/biome@2.6.11 ci --error-on-warnings
	npx --yes --package typescript@7.1.2 tsc --project jsconfig.json
	npm install --silent --no-package-lock --prefix tests/web/compat
	$(BIN)/python -c 'from battleship.server.ports.page import browser_client as page; print(page().styles)' \
		| node tests/web/compat/check.js

# The accessibility tests skip without it.
axe:
	npm install --silent --no-save --prefix . axe-core@4.14.1

bench: .venv/.dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ .venv/.run
