# Apple's own python3 is too old, so this looks for one that will do.
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(shell for p in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$p $(NEW_ENOUGH) 2>/dev/null && echo $$p && exit; done; echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
RECIPE := pyproject.toml hatch_build.py compile_stdlib.mjs constraints.txt \
	src/snakehall/players/sandbox/build.py
FUZZ_TARGETS ?= native oxidar temper slash packet tictactoe config replay
FUZZ_SECONDS ?= 180
# Containers often set this, and then each of pytest's workers compiles every test in every run.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run editor sandbox test test-starters test-package test-windows lint bench fuzz browser-protocol

run: .venv/run-ready
	$(BIN)/snakehall serve $(ARGS)

editor: .venv/run-ready
	$(INSTALL) --no-deps -e .

# A command would do this by itself, but a test would run out of patience.
sandbox: .venv/dev-ready
	$(BIN)/python -m snakehall.players.sandbox.compiled

# More workers than cores would spend a tenth more CPU, on taking turns.
test: sandbox
	$(BIN)/pytest -q -n logical --maxprocesses 4 --dist worksteal $(ARGS)

test-starters: .venv/dev-ready
	$(BIN)/pytest -q -n 2 tests/toolchains $(ARGS)

test-package: sandbox
	$(BIN)/pytest -q -n 2 tests/packaging $(ARGS)

test-windows: sandbox
	$(BIN)/pytest -q tests/windows $(ARGS)

fuzz: .venv/dev-ready
	$(INSTALL) atheris
	set -e; for target in $(FUZZ_TARGETS); do $(BIN)/python -m tests.fuzz $$target $(FUZZ_SECONDS); done

browser-protocol: .venv/dev-ready
	$(BIN)/python -m tests.web.browser_protocol

bench: sandbox
	$(BIN)/python -m benchmarks $(ARGS)

lint: .venv/dev-ready node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx tsc -p .
	npx biome ci

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund --loglevel error
	touch $@

.venv/made:
	@$(PYTHON) $(NEW_ENOUGH) || { echo "Snakehall needs Python 3.11 or later: see python.org."; exit 1; }
	$(PYTHON) -m venv --clear .venv
	touch $@

.venv/run-ready: $(RECIPE) | .venv/made
	$(INSTALL) -e .
	touch $@

.venv/dev-ready: $(RECIPE) | .venv/made
	$(INSTALL) -e '.[dev]'
	touch $@ .venv/run-ready
