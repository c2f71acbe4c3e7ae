PYTHON ?= python3
BIN := .venv/bin
LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml

.PHONY: demo test install lint bench validation screenshots lock

demo: install
	$(BIN)/neglectweb serve --demo $(if $(PORT),--port $(PORT))

test: install
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

install: .venv/installed

.venv/installed: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps -r requirements-dev.txt -e .
	touch $@

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	NEGLECTWEB_DATA_DIR=.venv/lint-data $(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks $(ONLY)

validation: install
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.validation $(or $(DATA),../shared/data) $(ONLY)

screenshots: install
	SCREENSHOTS=1 $(BIN)/pytest tests/browser

lock: install
	$(LOCK) --group dev -o requirements-dev.txt
	$(LOCK) -c requirements-dev.txt -o requirements.txt
