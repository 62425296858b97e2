PYTHON ?= python3
VENV ?= .venv
PROCESSES ?= 2
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet
PYTEST := $(BIN)/pytest -n $(PROCESSES) --dist loadgroup --no-loadscope-reorder
READY := $(VENV)/.ready
CPU_TORCH := torch==2.13.0+cpu

# Without bytecode, every Ray replica compiles its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test quick lint format

install: $(READY)

demo: $(READY)
	$(BIN)/hopscout demo

test: $(READY)
	$(PYTEST)

quick: $(READY)
	$(PYTEST) -m "not slow"

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(READY)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# On Linux, PyPI's torch brings gigabytes of CUDA. With no GPU, look for the CPU build first.
$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	@echo "Installing into $(VENV). The first time, this takes a few minutes."
	@test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	@if [ "$$(uname)" = Linux ] && ! command -v nvidia-smi >/dev/null; then \
		$(PIP) --no-deps $(CPU_TORCH) 2>/dev/null \
		|| $(PIP) --no-deps --retries 1 --index-url https://download.pytorch.org/whl/cpu $(CPU_TORCH) \
		|| echo "No CPU build of torch was found, so PyPI's is used."; \
	fi
	$(PIP) --editable '.[dev]'
	@touch $@
