PYTHON ?= python3
BIN := .venv/bin
COMPILE := $(BIN)/uv pip compile -q pyproject.toml --universal --python-version 3.11 --fork-strategy fewest \
	--no-header --no-annotate

.PHONY: run test lint bench pins

run: .venv/requirements.installed
	$(BIN)/noise-schedules serve $(ARGS)

test: .venv/requirements-dev.installed
	$(BIN)/pytest $(ARGS)

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy schedules app benchmark tools
	$(BIN)/python -m tools.declarations
	$(BIN)/deno check --quiet static benchmark
	$(BIN)/deno fmt --check --quiet
	$(BIN)/oxlint --deny-warnings static benchmark
	$(BIN)/hadolint Dockerfile

bench: .venv/requirements-dev.installed
	$(BIN)/python -m benchmark $(ARGS)

pins: .venv/requirements-dev.installed
	$(COMPILE) -o requirements.txt
	$(COMPILE) --extra dev -c requirements.txt -o requirements-dev.txt

.venv/%.installed: %.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r $< -e .
	touch $@
