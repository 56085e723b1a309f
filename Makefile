PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

TOOLS := .venv-tools/bin/python

.PHONY: run site run-site check-site test lint bench soak screenshots constraints
.PHONY: dist check-windows check-launcher check-install check-wheels check-lowest check-browsers check-proxy check-buttons

run: .venv/.run
	$(BIN)/balafre $(ARGS)

# `make site DOWNLOADS=ADDRESS` links to where the installed Balafre can be had.
site: .venv/.run
	$(BIN)/python -m distribution.static_site $(DOWNLOADS)

run-site: site
	$(BIN)/python -m distribution.serve_site

check-site: .venv/.dev site
	$(BIN)/python -m tests.chromium
	$(BIN)/pytest tests/site/check_disk.py tests/site/check_evening.py $(ARGS)

# More workers than a small machine has cores: the browser's tests spend much of their time waiting.
WORKERS ?= 4
test: .venv/.dev
	$(BIN)/python -m tests.chromium
	$(BIN)/python -m compileall -q src
	@# The kernel is compiled once here, rather than by each worker.
	$(BIN)/balafre simulate tests/data/melee.toml --fights 1 >/dev/null
	$(BIN)/pytest -n $(WORKERS) --dist worksteal $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# `make bench ONLY=table` runs one of them.
ONLY ?= lab table commands rosters effects corrections backups site
bench: .venv/.dev .venv-peers/.ready
	set -e; for name in $(ONLY); do $(BIN)/python -m benchmarks.$$name; done

KILLS ?= 1000
soak: .venv/.dev
	BALAFRE_KILLS=$(KILLS) $(BIN)/pytest -n 2 -rP tests/campaign/storage/test_kills.py tests/campaign/storage/test_evening.py
	BALAFRE_THOROUGH=1 $(BIN)/pytest -n 2 --ignore tests/browser

screenshots: .venv/.dev
	$(BIN)/python -m tests.chromium
	$(BIN)/python -m docs.images.screenshots

# One file for every system: a version that differs on one of them gets a marker.
constraints: .venv-tools/.ready
	$(TOOLS) -m uv pip compile --quiet --upgrade --universal --fork-strategy fewest --python-version 3.11 \
		--extra dev --no-annotate --custom-compile-command "make constraints" -o constraints.txt pyproject.toml

dist: .venv-tools/.ready
	$(TOOLS) -m distribution.windows_zip

check-windows: dist
	$(TOOLS) -m distribution.check_windows

check-launcher check-install check-wheels check-lowest: check-%: .venv-tools/.ready
	$(TOOLS) -m distribution.check_$* $(ARGS)

check-browsers: .venv-tools/.ready site
	$(TOOLS) -m distribution.check_browsers $(ARGS)

check-buttons: .venv/.dev
	$(BIN)/python -m tests.chromium
	$(BIN)/pytest tests/browser/check_every_button.py

check-proxy: .venv/.dev
	$(BIN)/python -m tests.chromium
	$(BIN)/python -m tests.proxy.nginx
	$(BIN)/pytest tests/proxy/check_fight.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Balafre needs Python 3.11 or later: make PYTHON=python3.12 …")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --constraint constraints.txt --editable .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --constraint constraints.txt --editable '.[dev]'
	touch $@ .venv/.run

# The libraries that the lab is measured against live apart: d20 pins an old parser.
.venv-peers/.ready: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

# What only building and checking other systems need.
.venv-tools/.ready: distribution/tools.txt
	$(PYTHON) -m venv .venv-tools
	$(TOOLS) -m pip install --quiet --disable-pip-version-check --requirement $<
	touch $@
