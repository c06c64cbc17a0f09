PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
REFUSE_OLD_PYTHON := import sys; sys.exit(sys.version_info < (3, 11))
# uv installs in seconds what takes pip minutes. Compiled bytecode halves Dagster's start-up.
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python
EXPORT := $(BIN)/uv export --quiet --no-emit-project --no-hashes --no-annotate --no-header

.PHONY: demo ingest ui test test-cluster lint bench dev docs install install-dev install-s3 pin

demo ingest ui: install
	@$(BIN)/kernelrank $@ $(ARGS)

# One process more than two cores have, since some tests mostly wait. A file's tests stay together,
# so that its fixtures are made once, and bytecode is kept, so that no process compiles it again.
test: install-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder $(ARGS)

# Needs PostgreSQL's and Redis's server programs, and starts and ends them itself.
test-cluster: install-dev $(VENV)/.requirements-cluster
	$(BIN)/pytest tests/cluster $(ARGS)

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/oxlint --deny-warnings pipelines/report/static

bench: install-dev .venv-bench/otava/.requirements
	@$(BIN)/python -m benchmarks $(ARGS)

# dlt is only the baseline, so it stays out of the product's environment. The pins are shared.
.venv-bench/.requirements: benchmarks/baseline/requirements.txt requirements.txt | $(BIN)/uv
	@$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-bench
	@$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-bench/bin/python \
		-r $< -c requirements.txt
	@touch $@

# Apache Otava is a baseline too. It needs an older NumPy than the pinned one.
.venv-bench/otava/.requirements: benchmarks/baseline/otava.txt .venv-bench/.requirements
	@$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	@$(BIN)/uv pip install --quiet --compile-bytecode --python $(@D)/bin/python -r $<
	@touch $@

# dg's own telemetry is off only when DAGSTER_HOME has a dagster.yaml that says so.
dev: install-dev
	mkdir -p .dagster && cp dagster.yaml .dagster/
	. $(BIN)/activate && DAGSTER_HOME="$$PWD/.dagster" dg dev $(ARGS)

docs: install
	$(BIN)/python -m warehouse.dictionary > docs/dictionary.md

install: $(VENV)/.requirements
install-dev: $(VENV)/.requirements-dev $(VENV)/.oldest-duckdb
install-s3: $(VENV)/.requirements-s3

# The version is checked first, since a .venv keeps the Python that made it.
$(BIN)/uv:
	@$(PYTHON) -c '$(REFUSE_OLD_PYTHON)' || { \
		echo "kernelrank needs Python 3.11 or later, which $(PYTHON) is not." \
			"Name one: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet uv==0.13.15

$(VENV)/.requirements $(VENV)/.requirements-dev $(VENV)/.requirements-cluster $(VENV)/.requirements-s3: \
		$(VENV)/.%: %.txt pyproject.toml | $(BIN)/uv
	@$(BIN)/python -c '$(REFUSE_OLD_PYTHON)' || { \
		echo "$(VENV) was made with a Python before 3.11. Delete it, and try again." >&2; exit 1; }
	$(INSTALL) -r $< -e .
	@$(BIN)/python -m compileall -q connectors kernelrank pipelines warehouse
	@touch $@

# The oldest client that the docs promise, for one test. The newest Pythons have no build of it.
$(VENV)/.oldest-duckdb: | $(BIN)/uv
	-$(INSTALL) --target $(VENV)/oldest-duckdb --only-binary duckdb --resolution lowest-direct \
		"duckdb>=1.1,<1.2"
	@touch $@

pin: $(BIN)/uv
	$(EXPORT) --upgrade -o requirements.txt
	$(EXPORT) --extra dev -o requirements-dev.txt
	$(EXPORT) --extra cluster -o requirements-cluster.txt
	$(EXPORT) --extra s3 -o requirements-s3.txt
