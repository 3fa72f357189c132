# Needs Python 3.11+ and make; everything else is installed into .venv.
PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run test install lint smoke long-checks cluster-check benchmark lock

run: install
	$(BIN)/snakemake --cores $(CORES)

test: lint smoke
	$(BIN)/pytest --numprocesses 2

install: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==0.14.0
	$(BIN)/uv pip install --quiet --python .venv --compile-bytecode --require-hashes -r requirements.lock
	$(BIN)/uv pip install --quiet --python .venv --no-deps --no-build-isolation --editable .
	touch $@

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

smoke: install
	rm -rf .smoke
	$(BIN)/snakemake --cores $(CORES) --directory .smoke --configfile config/smoke.yaml --quiet rules
	$(BIN)/snakemake --directory .smoke --configfile config/smoke.yaml --report report.html --quiet

# Statistical checks at their full size.
long-checks: install
	$(BIN)/pytest --numprocesses 2 -m slow -rP

# Needs root, conda, and Debian's slurm-wlm, munge and iproute2.
cluster-check: install
	$(BIN)/pytest -m cluster -s tests/test_cluster.py

benchmark: install
	$(BIN)/python benchmarks/run.py $(ONLY)

lock: install
	$(BIN)/python tools/lock.py
	$(BIN)/python tools/lock_peers.py
