# Every target sets up what it needs in .venv. Only Rust and Python are assumed.

PYTHON ?= python3
EXTRAS ?= dev,interop
export VIRTUAL_ENV := $(CURDIR)/.venv
export PATH := $(VIRTUAL_ENV)/bin:$(PATH)
export MATURIN_NO_MISSING_BUILD_BACKEND_WARNING := 1

BIN := $(VIRTUAL_ENV)/bin
PIP := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check
PYTEST := "$(BIN)/python" -m pytest --quiet --numprocesses=2
SOURCES := $(shell find . -name target -prune -o -name .venv -prune -o -name corpus -prune -o -type f \
	\( -name '*.rs' -o -name '*.cl' -o -name '*.lalrpop' -o -name Cargo.toml -o -path '*/include/*' -o -path './headercvt/runtime/*' \) -print)

.PHONY: demo test test-matrix test-huge soak lint bindings bench dist test-dist manual install

demo: install
	"$(BIN)/python" -m clpy examples/demo.py

test: install
	cargo test --locked --workspace
	$(PYTEST)
	CLPY_MASK=amd $(PYTEST) -m portable

# Needs PoCL, rusticl and Oclgrind beside the default device; see docs/testing.md. Debian's libclang
# must give the wheel's translations.
SECOND_LIBCLANG := $(addprefix LIBCLANG_PATH=,$(wildcard /usr/lib/llvm-19/lib/libclang-19.so.1))
POCL := CLPY_DEVICE=pocl POCL_DEVICES="pthread pthread"
RUSTICL := CLPY_DEVICE=rusticl RUSTICL_ENABLE=llvmpipe
OCLGRIND := CLPY_DEVICE=oclgrind OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so \
	OCLGRIND_DATA_RACES=1 OCLGRIND_CHECK_API=1
COMPILED := interpret_up_to=0
ENGINE := $(PYTEST) tests/arrays/test_ufuncs.py tests/engine/test_random_programs.py
SMOKE := $(PYTEST) tests/devices
test-matrix: install
	CLPY_MASK=$(COMPILED) $(ENGINE)
	CLPY_MASK=$(COMPILED),schedule=gpu $(ENGINE)
	CLPY_MASK=apple $(PYTEST) -m portable
	CLPY_MASK=arc,$(COMPILED) $(SMOKE)
	CLPY_MASK=nvidia $(SMOKE)
	CLPY_MASK=apple,max_group_size=96 $(SMOKE)
	CLPY_CHECK=1 $(SMOKE)
	CLPY_DEVICE=pocl $(SECOND_LIBCLANG) cargo test --locked --workspace
	$(POCL) $(PYTEST) -m portable
	$(POCL) CLPY_MASK=amd $(SMOKE)
	$(RUSTICL) $(SMOKE)
	$(RUSTICL) CLPY_MASK=schedule=cpu $(SMOKE) -k 'not sort'
	$(OCLGRIND) CLPY_MASK=$(COMPILED) $(SMOKE)
	$(OCLGRIND) CLPY_MASK=$(COMPILED),schedule=cpu $(SMOKE)

# Too slow for CI.
test-huge: install
	"$(BIN)/python" -m pytest --exitfirst tests/faults/huge_arrays.py
	CLPY_MASK=schedule=gpu,unified_memory=0 "$(BIN)/python" -m pytest --exitfirst tests/faults/huge_arrays.py

soak: install
	"$(BIN)/python" -m benchmarks.soak

lint: install
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	"$(BIN)/ruff" format --check
	"$(BIN)/ruff" check
	"$(BIN)/mypy"
	MYPYPATH=python "$(BIN)/stubtest" --mypy-config-file pyproject.toml \
		--allowlist tests/typed/stubtest_allowlist.txt clpy._native

# Needs opencl-c-headers and libclblast-dev. With CHECK=--check it only compares.
HEADERCVT := "$(BIN)/headercvt" $(CHECK) -DCL_TARGET_OPENCL_VERSION=300
bindings: install
	$(HEADERCVT) /usr/include/CL/cl.h --lang python -o python/clpy/opencl/generated.py
	$(HEADERCVT) /usr/include/clblast_c.h --lang rust --only CLBlastSgemm,CLBlastDgemm \
		-o clpy-core/src/opencl/clblast/generated.rs

bench: install
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE "$(BIN)/python" -m benchmarks

manual: install
	"$(BIN)/mkdocs" build --quiet

# An sdist's files all have one old date, so in a shared target folder cargo would miss changes.
dist: install
	rm -rf dist
	CARGO_TARGET_DIR=target "$(BIN)/python" -m build $(if $(filter Linux,$(shell uname)),--config-setting=glibc=2.28)

# The first of PYTHONS also gets the oldest NumPy.
PYTHONS ?= python3.11 python3.15
test_wheel = rm -rf target/wheel-test && $(1) -m venv target/wheel-test \
	&& target/wheel-test/bin/pip install --quiet "$$(ls dist/*.whl)[cpu,dev]" '$(2)' \
	&& PATH="$(CURDIR)/target/wheel-test/bin:$$PATH" pytest --quiet --numprocesses=2 --ignore tests/interop
test-dist:
	$(call test_wheel,$(firstword $(PYTHONS)),numpy==2.0.*)
	$(foreach python,$(PYTHONS),$(call test_wheel,$(python),numpy) &&) true

install: .venv/installed

.venv/installed: pyproject.toml Cargo.lock $(SOURCES)
	test -x "$(BIN)/python" || $(PYTHON) -m venv .venv
	$(PIP) 'maturin>=1.10,<2'
	$(PIP) --no-build-isolation --editable '.[$(EXTRAS)]'
	"$(BIN)/python" -m clpy info >/dev/null 2>&1 || $(PIP) --no-build-isolation --editable '.[cpu]'
	touch $@
