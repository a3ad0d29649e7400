# The Python that .python-version names, where the computer has it: h5py has no build for later ones yet.
WANTED := python$(shell cat .python-version)
PYTHON ?= $(shell $(WANTED) -c '' 2>/dev/null && echo $(WANTED) || echo python3)
VERSION := $(shell $(PYTHON) -c 'import sys; print("%d.%d" % sys.version_info[:2])')
UV ?= uv
BIN := .venv/bin
APP := .venv/.app-$(VERSION)
DEV := .venv/.dev-$(VERSION)

.PHONY: run site test check bench assets lock messages

run: $(APP)
	$(BIN)/python -m thetalab.cli $(ARGS)

site: $(APP) node_modules/.package-lock.json
	$(BIN)/python -m scripts.site $(ARGS)

# One process for each core, so each keeps numpy to one thread. Without npm, the tests of the site and of slides skip.
test: $(DEV) $(if $(shell command -v npm),node_modules/.package-lock.json)
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses logical --dist worksteal $(ARGS)

check: $(DEV) node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	npx eslint
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(DEV) node_modules/.package-lock.json
	for name in pages interactions training pictures files wifi load lecture site; do $(BIN)/python -m benchmarks.$$name || exit 1; done

assets: $(DEV)
	$(BIN)/python -m scripts.build_assets

messages: $(DEV)
	$(BIN)/python -m scripts.messages $(ARGS)

# Needs uv. Pins that still fit are kept; ARGS=--upgrade renews them all.
COMPILE = $(UV) pip compile --quiet --universal --python-version $(shell cat .python-version) --custom-compile-command "make lock" $(ARGS)
lock:
	$(COMPILE) requirements.txt --output-file requirements.lock
	$(COMPILE) requirements-dev.txt --constraint requirements.lock --output-file requirements-dev.lock

# A .venv is made anew if it has no working pip, if it is another Python's, or if its last install never finished.
define install
@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "ThetaLab needs Python 3.14 or later. Install it, or name it: make PYTHON=/path/to/python")'
@test -e $(APP) && $(BIN)/python -m pip --version >/dev/null 2>&1 || $(PYTHON) -m venv --clear .venv
@rm -f $(APP) $(DEV)
$(BIN)/python -m pip install -r $<
@touch $(APP) $@
endef

$(APP): requirements.lock $(BIN)/python
	$(install)

$(DEV): requirements-dev.lock $(BIN)/python
	$(install)

$(BIN)/python:

node_modules/.package-lock.json: package-lock.json
	npm ci
