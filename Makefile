PYTHON ?= python3
DOCS ?= examples/docs
PORT ?= 8080
VENV ?= .venv
BIN := $(VENV)/bin
SOLR := $(abspath $(VENV))/solr/bin

.PHONY: run solr install-solr test test-slow test-lowest lint

run: $(VENV)/installed
	$(BIN)/hayoo index "$(DOCS)" --index .index
	$(BIN)/hayoo serve --index .index --port $(PORT)

# Two nodes on loopback, until Ctrl-C.
solr: $(VENV)/installed $(SOLR)/solr
	$(BIN)/python benchmarks/solr_cluster.py $(SOLR)/solr

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest -m "not slow" --numprocesses auto --dist worksteal

# The tests of one file share their servers and indexes, so they stay on one core.
test-slow: $(VENV)/installed-dev
	PATH="$$PATH:$(SOLR)" $(BIN)/python -m pytest -m slow --numprocesses auto --dist loadfile

# Indexing, searching and serving, on the oldest release of each dependency that pyproject.toml allows.
test-lowest: $(VENV)/lowest/installed
	$(VENV)/lowest/bin/python -m pytest -m "not slow" --numprocesses auto --dist worksteal \
		tests/answers tests/cli tests/index tests/readers/html tests/search tests/sources tests/web

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

$(VENV)/lowest/installed: pyproject.toml .ci/lowest.py
	$(PYTHON) -m venv --clear $(@D)
	$(PYTHON) .ci/lowest.py > $(@D)/floors.txt
	$(@D)/bin/pip install --quiet --requirement $(@D)/floors.txt --editable '.[dev]'
	touch $@

install-solr: $(SOLR)/solr

$(SOLR)/solr: | $(VENV)/installed
	micromamba create --yes --quiet --prefix $(dir $(SOLR)) --channel conda-forge apache-solr=10 'openjdk>=21'
