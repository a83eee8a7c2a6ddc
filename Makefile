# `make lab` needs Rust and Python. `make test` installs whatever else it needs.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NODE_BIN := tests/lint/node_modules/.bin
PLAYER := kernel/diagram/src/player

.PHONY: bench compare-arm fuzz lab notebooks test lint test-rust test-python system-tools

lab: $(VENV)/lab.installed
	cargo build --release --locked
	target/release/stackbook install --prefix $(VENV)
	$(BIN)/jupyter lab $(LAB_FLAGS) notebooks/tour.ipynb

# Saves the course's outputs again, after a change to what they show.
notebooks:
	cargo build --locked
	for it in notebooks/*.ipynb notebooks/assignment/*.ipynb; do \
		target/debug/stackbook exec $$it -o $$it || exit; done

test: lint test-rust test-python

# Python outside the tests, which is type-checked.
PYTHON_SOURCES = $(shell find . \( -path './.*' -o -path ./target -o -path ./tests \) -prune \
	-o -name '*.py' -print)

lint: system-tools $(VENV)/test.installed $(NODE_BIN)/tsc
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(if $(PYTHON_SOURCES),$(BIN)/mypy $(PYTHON_SOURCES))
	$(NODE_BIN)/oxlint --deny-warnings -D correctness -D suspicious $(PLAYER)
	$(NODE_BIN)/tsc --project tests/lint

test-rust: system-tools
	cargo test --workspace --locked

test-python: system-tools $(VENV)/test.installed
	cargo build --locked
	$(BIN)/pytest

# Needs cargo-fuzz and a C++ compiler. See docs/testing.md.
FUZZ_SECONDS ?= 600
fuzz:
	fuzz/run.sh $(FUZZ_SECONDS) $(TRIALS)

# Needs x86-64 Linux, and micromamba for xeus-cling. See docs/performance.md.
bench: $(VENV)/bench.installed $(VENV)/cling/bin/xcpp
	tests/install-system-tools.sh qemu-x86_64:qemu-user tcc time valgrind
	cargo build --release --locked
	cargo bench --locked -p stackbook-runtime
	$(BIN)/python -m bench --cling $(VENV)/cling $(BENCH_FLAGS)

$(VENV)/cling/bin/xcpp: | $(BIN)/pip
	micromamba create --yes --quiet --prefix $(abspath $(VENV))/cling \
		--override-channels --channel conda-forge xeus-cling

# Builds for ARM Linux, and holds its outputs under QEMU against this host's. See docs/hosts.md.
ARM_CARGO ?= cargo
ARM := aarch64-unknown-linux-gnu
compare-arm:
	tests/install-system-tools.sh clang qemu-aarch64:qemu-user \
		aarch64-linux-gnu-ld:binutils-aarch64-linux-gnu \
		/usr/aarch64-linux-gnu/lib/libc.so:libc6-dev-arm64-cross \
		/usr/lib/gcc-cross/aarch64-linux-gnu:libgcc-$$(gcc -dumpversion)-dev-arm64-cross
	cargo build --locked
	CC_$(subst -,_,$(ARM))=clang $(ARM_CARGO) build --locked --target $(ARM) \
		--config 'target.$(ARM).linker="clang"' \
		--config 'target.$(ARM).rustflags=["-Clink-arg=--target=aarch64-linux-gnu"]'
	$(PYTHON) tests/hosts/compare.py target/debug/stackbook \
		qemu-aarch64 -L /usr/aarch64-linux-gnu target/$(ARM)/debug/stackbook

system-tools:
	tests/install-system-tools.sh

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet 'pip>=25.1'

$(VENV)/%.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --group $*
	touch $@

$(NODE_BIN)/tsc: tests/lint/package-lock.json | system-tools
	npm ci --prefix tests/lint --no-audit --no-fund
	touch $@
