PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(CURDIR)/node_modules/.bin:$(PATH)
export PYTHONPATH := $(CURDIR)/e2e:$(CURDIR)/scripts
# Every start of the service and the CLI is twice as slow without bytecode.
unexport PYTHONDONTWRITEBYTECODE

PANEL := backend/studio/panel/index.html
TYPES := frontend/src/api/schema.d.ts
OBS_ROOT ?= /var/tmp/studio-current-obs
PYTEST := $(BIN)/pytest -n 2 --dist loadfile --durations=15

.PHONY: help run demo dev test test-quick test-full test-current-obs soak lint format reference bench screenshots wheel pins tools packages

help: ## List these targets
	@awk -F':.*## ' '/^[a-z-]+:.*## / {printf "  make %-17s %s\n", $$1, $$2}' Makefile

run: $(PANEL) ## Serve the panel for this desk
	@exec $(BIN)/python -m rig run

demo: $(PANEL) ## Serve the practice studio
	@exec $(BIN)/python -m rig demo

dev: tools $(PANEL) ## The practice studio with hot reload of panel and service
	@exec $(BIN)/python -m rig dev

test: packages lint $(PANEL) ## Linters, type checkers, and the tests on real OBS, sound servers and browsers
	$(BIN)/vitest run --root frontend
	$(PYTEST) -m 'not slow and not soak'
	$(BIN)/playwright test -c e2e

test-quick: lint ## Linters, type checkers and the tests that need no other program
	$(BIN)/vitest run --root frontend
	$(PYTEST) -m 'not rig and not slow and not soak'

test-full: test ## Everything, with the slowest suites
	$(PYTEST) -m slow

test-current-obs: packages tools $(PANEL) ## The OBS tests on Debian sid's OBS; needs root, and 1.3 GB in OBS_ROOT
	$(BIN)/python -m rig.current_obs $(OBS_ROOT)
	RIG_OBS_ROOT=$(OBS_ROOT) $(PYTEST) -m 'obs and not soak'

soak: packages tools $(PANEL) ## A bad day: kills, freezes, a full disk and fuzzing; SEED=n picks another
	$(BIN)/pytest -m soak -s

lint: tools $(TYPES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m reference --check
	$(BIN)/biome ci .
	$(BIN)/tsc -p frontend

format: tools ## Format the code and apply the linters' safe fixes
	$(BIN)/ruff check --fix-only -q .
	$(BIN)/ruff format -q .
	$(BIN)/biome check --write .

reference: tools ## Write docs/reference and the snapshot of the interface again
	$(BIN)/python -m reference

bench: packages tools $(PANEL) ## Measure against the targets; ONLY=name picks one benchmark
	$(BIN)/python -m bench $(ONLY)

screenshots: packages tools $(PANEL) ## Take the pictures in docs/images again
	$(BIN)/playwright test -c e2e/screenshots

wheel: .venv/.runtime ## Build a wheel, panel included, into dist/
	$(BIN)/uv build --wheel

pins: .venv/.runtime ## Pin the Python dependencies again after editing pyproject.toml
	$(BIN)/python scripts/pin.py

packages:
	@$(PYTHON) e2e/rig/packages.py test

tools: .venv/.dev node_modules/.installed

.venv/.runtime: requirements/runtime.txt pyproject.toml
	@$(PYTHON) scripts/bootstrap.py
	@touch $@

.venv/.dev: .venv/.runtime requirements/dev.txt
	$(BIN)/uv pip install -q --compile-bytecode -p .venv -r requirements/dev.txt
	@touch $@

node_modules/.installed: package-lock.json | .venv/.runtime
	$(BIN)/npm ci --silent
	@for tool in biome openapi-typescript playwright tsc vite vitest; do ln -sf ../../node_modules/.bin/$$tool $(BIN)/; done
	@touch $@

$(PANEL): .venv/.runtime node_modules/.installed $(shell find frontend -type f ! -name schema.d.ts)
	$(BIN)/vite build frontend --logLevel warn

$(TYPES): .venv/.runtime node_modules/.installed $(shell find backend/studio -name '*.py')
	$(BIN)/python scripts/openapi.py > .venv/openapi.json
	$(BIN)/openapi-typescript .venv/openapi.json --default-non-nullable=false -o $@
