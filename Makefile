# Each target sets up what it needs in $(VENV). It takes Python 3.11 or later, make and a C compiler.

PYTHON ?= python3
VENV ?= .venv
# `make test QUICK=1` builds without optimizing, which is quicker and runs slower.
ifdef QUICK
export CFLAGS += -O0
endif
RUN := $(VENV)/bin/python
PYTEST := $(RUN) -m pytest -p no:cacheprovider
within = cd build/variants/$(1) && PYTHONPATH="$$PWD" SHAPESHIFT_PURE=0
# CPython keeps memory until exit by design, so tests/robustness/test_leaks.py looks for leaks instead.
SANITIZED = $(call within,sanitized) PYTHONMALLOC=malloc UBSAN_OPTIONS=print_stacktrace=1 \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:malloc_context_size=2 \
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so.6) $$PWD/edges.so" $(abspath $(RUN))

.PHONY: demo test oldest sanitize sanitized fuzz variant x86-64 mingw wheel-tests-collect lint docs bench build clean

demo: build
	$(RUN) docs/demo.py

# One suite, in both modes at once.
test: build $(VENV)/group-test
	@SHAPESHIFT_PURE=1 $(PYTEST) -m "not once" > build/pure.log 2>&1 & pure=$$!; \
	echo "Compiled mode"; SHAPESHIFT_PURE=0 $(PYTEST); compiled=$$?; \
	wait $$pure; pure=$$?; echo "Pure-Python mode"; cat build/pure.log; \
	test $$compiled = 0 && test $$pure = 0

oldest: build $(VENV)/group-test
	$(RUN) -m pip install -q --upgrade --target build/oldest 'pydantic==2.10.0' 'pydantic-settings==2.6.*'
	PYTHONPATH=build/oldest $(PYTEST) tests/mapping/pydantic

# The suite against another build, such as: make variant NAME=public CFLAGS=-DSS_PUBLIC_API
NAME ?= default
variant: $(VENV)/group-build $(VENV)/group-test
	.ci/variant $(NAME) $(RUN)
	$(call within,$(NAME)) $(abspath $(RUN)) -m pytest -m "not checkout" $(ARGS)

# The suite on an emulated x86-64 CPython. .ci/emulate says what that needs.
VERSION ?= 3.11
x86-64: build
	.ci/emulate $(VERSION) $(abspath $(RUN)) $(ARGS)

mingw: build
	.ci/mingw

# These two need Linux and GCC. They share one build, which also counts branches for the fuzzer.
sanitize: sanitized
	$(SANITIZED) -m pytest -m "not checkout" --capture=sys $(ARGS)

# For example: make -j2 fuzz FUZZ_SECONDS=60, or make fuzz-json
FUZZ_SECONDS ?= 600
fuzz: $(addprefix fuzz-,json msgpack ubjson cbor taml path coerce errors classes arrays state yaml wildcards \
	tables reductions)
fuzz-%: sanitized
	$(SANITIZED) -m tests.fuzz $* --seconds $(FUZZ_SECONDS) --folder $(abspath build/fuzz)

SANITIZERS := -O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fsanitize-coverage=trace-pc
sanitized: $(VENV)/group-build $(VENV)/group-test
	CFLAGS="$(SANITIZERS) -fno-wrapv -DSS_EXACT_INPUT" .ci/variant sanitized $(RUN)
	$(CC) -O2 -shared -fPIC tests/fuzz/edges.c -o build/variants/sanitized/edges.so

wheel-tests-collect: build $(VENV)/group-test
	$(RUN) staging.py
	cp _core/library.* build/stage/shapeshift/_core/
	PYTHONPATH=$(abspath build/stage) $(abspath $(RUN)) tests/installed.py --collect-only -qq > /dev/null

lint: $(VENV)/group-build $(VENV)/group-lint
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	PATH="$(abspath $(VENV))/bin:$$PATH" cython-lint \
		$$(find _core formats shapeshift docs -name '*.p[yx][xd]' -not -path '_core/include/*')
	$(RUN) staging.py
	cd build/stage && $(abspath $(RUN)) -m mypy --config-file ../../pyproject.toml --cache-dir ../mypy -p shapeshift

# The manual as a site, in build/site. A broken link fails it.
docs: $(VENV)/group-build $(VENV)/group-docs
	$(RUN) staging.py
	$(RUN) -m mkdocs build --strict

# For example: make bench ARGS="documents --folder path/to/json/files"
bench: build $(VENV)/group-bench
	$(RUN) -m bench $(ARGS)

build: $(VENV)/editable
	SHAPESHIFT_PURE=0 $(RUN) setup.py -q build_ext --inplace

clean:
	rm -rf build dist *.egg-info
	rm -rf _core/*.so _core/include

$(VENV)/pip:
	$(PYTHON) -m venv $(VENV)
	$(RUN) -m pip install -q --upgrade 'pip>=25.1'
	touch $@

.PRECIOUS: $(VENV)/group-%
$(VENV)/group-%: pyproject.toml $(VENV)/pip
	$(RUN) -m pip install -q --group $*
	touch $@

# Installed without the extension, which `build` then keeps up to date in place.
$(VENV)/editable: setup.py $(wildcard formats/*/__init__.py) $(VENV)/group-build
	SHAPESHIFT_PURE=1 $(RUN) -m pip install -q --no-build-isolation -e .
	touch $@
