BIN := .venv/bin
READY := .venv/installed

.PHONY: test lint e2e bench docs

test: $(READY)
	$(BIN)/pytest -q

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Real hosts, Ollama, cron, a browser and fresh installs. ONLY=ollama picks some by name.
e2e: $(READY)
	$(BIN)/pytest -m e2e tests/e2e $(if $(ONLY),-k "$(ONLY)")

bench: $(READY)
	$(BIN)/python -m benchmarks.speed $(ARGS)

# Rewrites the generated parts of references/.
docs: $(READY)
	$(BIN)/python -m tests.generated_docs

$(READY): pyproject.toml
	test -x $(BIN)/python || { python="$$(python3 scripts/_environment.py)" && "$$python" -m venv --clear .venv; }
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
