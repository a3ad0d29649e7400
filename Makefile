PYTHON ?= python3
UV ?= uv
BIN := .venv/bin

.PHONY: run test check bench assets lock messages

run: .venv/.app
	$(BIN)/python -m thetalab.cli $(ARGS)

test: .venv/.dev
	$(BIN)/python -m pytest $(ARGS)

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	for name in pages interactions training pictures files questions wifi load; do $(BIN)/python -m benchmarks.$$name || exit 1; done

assets: .venv/.dev
	$(BIN)/python -m scripts.build_assets

messages: .venv/.dev
	$(BIN)/python -m scripts.messages $(ARGS)

# Needs uv. Pins that still fit are kept; ARGS=--upgrade renews them all.
COMPILE = $(UV) pip compile --quiet --universal --python-version 3.11 --custom-compile-command "make lock" $(ARGS)
lock:
	$(COMPILE) requirements.txt --output-file requirements.lock
	$(COMPILE) requirements-dev.txt --constraint requirements.lock --output-file requirements-dev.lock

# A .venv is made anew if it has no working pip, or if its last install never finished.
define install
@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ThetaLab needs Python 3.11 or later: make PYTHON=python3.12")'
@test ! -e .venv/.unfinished && $(BIN)/python -m pip --version >/dev/null 2>&1 || $(PYTHON) -m venv --clear .venv
@rm -f .venv/.app .venv/.dev && touch .venv/.unfinished
$(BIN)/python -m pip install -r $<
@rm .venv/.unfinished && touch .venv/.app $@
endef

.venv/.app: requirements.lock $(BIN)/python
	$(install)

.venv/.dev: requirements-dev.lock $(BIN)/python
	$(install)

$(BIN)/python:
