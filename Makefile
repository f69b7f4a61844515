PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
DEMO_MODEL := local/HuggingFaceTB/SmolLM2-360M-Instruct

.PHONY: run install test test-all lint surface bench lock

run: install
	$(BIN)/codetrial run reliability --model $(DEMO_MODEL) --limit 12

install: $(INSTALLED)

# Debian and Ubuntu ship Python without ensurepip; the system's pip can fill the environment there.
$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "codetrial needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv && $(BIN)/python -m pip install --quiet --constraint requirements.lock uv || \
	  { $(PYTHON) -m venv --without-pip .venv && $(PYTHON) -m pip --python $(BIN)/python install --quiet --constraint requirements.lock uv; }

$(INSTALLED): pyproject.toml requirements.lock | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --requirement requirements.lock --editable .
	@touch $@

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 -m "not thorough"

test-all: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 8

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

surface: install
	$(BIN)/python tests/release/surface.py

bench: install
	$(BIN)/python -m bench $(ROWS)

lock: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --group dev --universal \
	  --python-version 3.11 --no-header --no-annotate --output-file requirements.lock
	$(MAKE) install
	$(BIN)/python tests/release/npm_lock.py
