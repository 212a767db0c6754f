PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
FIX := 2026-04-29T19:22:30+02:00
NOTES := .venv/AGENTS.md
SAMPLE := --tool lql --logs sample_logs

.PHONY: demo test test-lowest lint browser picture notebook docs weights accuracy benchmark

# The loop on April's sample logs, as if its lines had been applied on the day of lql's fix.
demo: .venv/installed
	$(BIN)/logmine suggest $(SAMPLE) --until 2026-04-29 --limit 5
	@echo
	@rm -f $(NOTES)
	$(BIN)/logmine apply --logs sample_logs --until 2026-04-29 --at $(FIX) --file $(NOTES) --yes
	@echo
	$(BIN)/logmine status --logs sample_logs --file $(NOTES)
	@echo
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/logmine verify $(SAMPLE) --until 2026-04-29 --build examples/lql.py
	@echo
	$(BIN)/logmine compare $(SAMPLE) --at $(FIX) --limit 5

# Where Python is told to keep no bytecode, each process that a test starts would compile logmine.
test: .venv/installed-dev
	$(BIN)/python -m compileall -q logmine
	$(BIN)/pytest --numprocesses auto --dist worksteal

# The tests again, with each dependency at the lowest version that pyproject.toml allows.
test-lowest: | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --python $(LOWEST) --resolution lowest-direct --editable .
	$(BIN)/uv pip install --python $(LOWEST) --quiet --editable '.[dev]'
	$(LOWEST)/bin/pytest --numprocesses auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

browser: .venv/installed-browser
	$(if $(shell command -v xvfb-run),xvfb-run --auto-servernum) $(BIN)/pytest -rs tests/browser

picture: .venv/installed-browser
	$(BIN)/python -m tests.browser.picture

notebook: .venv/installed-notebook
	$(BIN)/jupyter lab --notebook-dir=. notebooks/explore_errors.ipynb

docs: .venv/installed
	$(BIN)/logmine schema --format markdown > docs/cli.md

weights: .venv/installed-train
	$(BIN)/python -m training.train

accuracy: .venv/installed
	$(BIN)/python -m training.score

# On your own logs, or only some parts: make benchmark LOGS=folder PARTS='ingest user'
benchmark: .venv/installed
	$(BIN)/python benchmarks/run.py $(PARTS) $(if $(LOGS),--logs "$(LOGS)")

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "logmine needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ .venv/installed
