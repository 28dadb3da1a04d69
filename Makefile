PYTHON ?= python3
PAGES ?= samples
UPLOADS ?= 10000
SEED ?= 0
GIVEN_DATA = $(or $(DATA),$(error give DATA=dir, a folder of labelled pages))

VENV := .venv
BIN := $(VENV)/bin
UV := $(BIN)/uv
INSTALL := $(UV) pip install --quiet --python $(BIN)/python --constraint constraints.txt
# The SAM CLI holds boto3 and pydantic back, so it has an environment of its own.
SAM := .cache/sam/bin/sam
SAM_VERSION := 1.170.0
# So has the SageMaker SDK, which holds protobuf back.
SAGEMAKER := .cache/sagemaker/bin/python
SAGEMAKER_VERSION := 3.27.0
# So has MiniStack, which runs the functions with its own Python.
MINISTACK := .cache/ministack/bin/ministack
MINISTACK_VERSION := 1.5.33
RELEASED := .cache/releases/da1c9c1
# A network with nothing but loopback, where the system allows one.
OFFLINE = $(shell unshare -rn ip link set lo up 2>/dev/null && echo "unshare -rn sh -c 'ip link set lo up && exec \"\$$@\"' sh")
BUILD := PYTHONPATH=layers/core $(BIN)/python -m pagepith_build
FUZZ_CC ?= gcc
LAMBDA := .cache/lambda/bin/python
# Makes pyenv offer Lambda's Python when it has it. It does nothing elsewhere.
WITH_LAMBDA_PYTHON := PYENV_VERSION=3.13:$(shell pyenv version-name 2>/dev/null)
WITH_EVERY_PYTHON = PYENV_VERSION=$(shell pyenv versions --bare 2>/dev/null | paste -s -d : -)
SAM_BUILD = mkdir -p "$(CURDIR)/.cache/sam-home" \
	&& echo "{\"lastVersionCheck\": $$(date +%s)}" > "$(CURDIR)/.cache/sam-home/metadata.json" \
	&& __SAM_CLI_APP_DIR="$(CURDIR)/.cache/sam-home" $(WITH_LAMBDA_PYTHON) "$(CURDIR)/$(SAM)" build

export ORT_DISABLE_TELEMETRY := 1
export SAM_CLI_TELEMETRY := 0
# Container images often set this, and uv installs no bytecode: every worker would compile boto3 again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help setup extensions run serve soak soak-breaks check-llm retrain-local test expected lint fuzz build check-build check-install \
	check-deploy check-wheel check-sagemaker deploy bundle metadata bench bench-accuracy bench-threads drift \
	bench-lambda bench-warc openapi pins clean test-quick

help: ## list these targets
	@awk -F':.*## ' '/^[a-z-]+:.*## / {printf "  make %-16s %s\n", $$1, $$2}' Makefile

setup: extensions ## install what the local stack needs (no torch)

extensions: $(VENV)/.local ## compile the Cython modules that have changed
	@$(BUILD)

run: setup ## send PAGES=dir through the local stack; OUT=dir keeps the results
	@$(BIN)/python -m infra.local.run --pages "$(PAGES)" $(if $(OUT),--out "$(OUT)") $(ARGS)

serve: setup ## keep the local stack and its API up on loopback
	@$(BIN)/python -m infra.local.serve $(ARGS)

soak: setup ## send UPLOADS of PAGES=dir through the local stack with faults, then audit it
	@$(BIN)/python -m infra.soak --pages "$(PAGES)" --uploads $(UPLOADS) --seed $(SEED) $(ARGS)

soak-breaks: setup ## show that the soak's audit catches each deliberate break
	@$(BIN)/python -m infra.soak --pages "$(PAGES)" --uploads 30 --seed $(SEED) --break each

check-llm: setup .cache/llm/.ready ## ask a small real model, served on loopback, about PAGES=dir
	$(BIN)/python -m infra.language_model --transformers .cache/llm/bin/transformers --pages "$(PAGES)" $(ARGS)

retrain-local: $(VENV)/.full extensions ## play scheduled retraining on the local stack with DATA=dir
	@$(BIN)/python -m infra.retrain --data "$(GIVEN_DATA)" $(ARGS)

test: $(VENV)/.full extensions ## run the tests
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

QUICK_TESTS = $(addprefix tests/,cases chunks fields metadata page realistic render scoring select source test_formats_agree.py test_stages.py)
test-quick: $(VENV)/.full extensions ## test extraction alone, in about a minute
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(QUICK_TESTS) $(ARGS)

expected: setup ## rewrite the Markdown and records that tests/realistic expects
	$(BIN)/python -m tests.realistic.expectations

lint: $(VENV)/.full extensions ## ruff, cython-lint, mypy, import-linter, and cfn-lint on the translated templates
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/cython-lint $$(find layers/core -name '*.pyx' -o -name '*.pxd' -o -name '*.pxi')
	$(BIN)/python -m infra.checks.includes
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/python -m infra.checks.lint_templates

# libstdc++ is preloaded too, or the sanitizer dies at onnxruntime's first exception. Python leaks by design.
fuzz: $(VENV)/.local ## run mutated pages through a build with AddressSanitizer and UBSan (Linux, gcc)
	@CC=$(FUZZ_CC) $(BUILD) --target sanitized --out .cache/fuzz
	LD_PRELOAD="$$($(FUZZ_CC) -print-file-name=libasan.so) libstdc++.so.6" \
		ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:$$ASAN_OPTIONS \
		UBSAN_OPTIONS=print_stacktrace=1:$$UBSAN_OPTIONS \
		PYTHONMALLOC=malloc PYTHONPATH="$(CURDIR)/.cache/fuzz" $(BIN)/python -m infra.fuzz $(ARGS)

build: setup $(SAM) ## sam build, without Docker
	@$(SAM_BUILD)

check-build: build .cache/lambda/.ready ## check the build's size, and run its handlers under awslambdaric
	$(BIN)/python -m infra.checks.build --python $(LAMBDA)

check-deploy: build .cache/ministack/.ready $(RELEASED)/.ready ## sam deploy to MiniStack, as an update and anew
	$(OFFLINE) $(BIN)/python -m infra.deploy --sam $(SAM) --ministack $(MINISTACK) --released $(RELEASED)/.aws-sam/build

check-wheel: setup ## build this machine's wheel, audit it, and test it on each Python from 3.11 that is here
	$(WITH_EVERY_PYTHON) bash infra/checks/wheel.sh $(UV)

check-install: setup ## install an sdist, a wheel and the last commit in clean environments, and extract a page
	bash infra/checks/install.sh $(UV)

check-sagemaker: extensions .cache/sagemaker/.ready ## run `pagepith sagemaker submit` with the real SDK against a stand-in
	$(SAGEMAKER) -m pytest --quiet tests/cloud/test_submit.py

deploy: build ## sam deploy --guided
	$(SAM) deploy --guided

# Sums come out the same only on the same number of threads.
bundle: $(VENV)/.full extensions ## reproduce the shipped bundle and its figures from DATA=dir
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.reproduce --data-dir "$(GIVEN_DATA)" $(ARGS)

metadata: $(VENV)/.full extensions ## write the month names, and train the metadata rankers on DATA=dir
	$(BIN)/python -m pagepith_training.metadata.months
	$(BIN)/python -m pagepith_training.metadata.numbers
	$(BIN)/python -m pagepith_training.metadata.train "$(GIVEN_DATA)/wcxb" "$(GIVEN_DATA)/articles"

bench: setup ## the last commit's CPU time and start-up, against the fastest rivals, on DATA=dir
	$(BIN)/python -m benchmarks.speed --data-dir "$(GIVEN_DATA)" $(ARGS)

bench-accuracy: $(VENV)/.full extensions ## the last commit's accuracy against the rivals on DATA=dir
	$(BIN)/python -m benchmarks.rivals --data-dir "$(GIVEN_DATA)" $(ARGS)

bench-threads: setup ## pages a second through one Extractor, with one thread and with two, on DATA=dir
	$(BIN)/python -m benchmarks.threads --data-dir "$(GIVEN_DATA)"

drift: setup ## compare the working tree, or ARGS="--commit X", with the last release on DATA=dir
	$(BIN)/python -m benchmarks.drift --data-dir "$(GIVEN_DATA)" $(ARGS)

bench-lambda: build .cache/lambda/.ready ## cold start and CPU of the built functions on PAGES=dir
	$(BIN)/python -m benchmarks.lambda_function --python $(LAMBDA) --pages "$(PAGES)" $(ARGS)

bench-warc: build .cache/lambda/.ready ## time and memory of the built function on a 1 GB WARC of PAGES=dir
	$(BIN)/python -m benchmarks.lambda_archive --python $(LAMBDA) --pages "$(PAGES)" $(ARGS)

openapi: setup ## write docs/openapi.json
	$(BIN)/python -m pagepith.cloud.api.openapi > docs/openapi.json

pins: ## write constraints.txt from what is installed in .venv
	{ echo "# Every version that the project, its tests and the Lambda layer use. Written by \`make pins\`."; \
	  $(UV) pip freeze --quiet --python $(BIN)/python --exclude-editable | grep -Ev '^(pip|ziglang)==' | sed 's/+.*//'; \
	} > constraints.txt

clean: ## remove builds and caches, but not .venv
	rm -rf .aws-sam .cache build dist
	find layers/core -name '*.so' -delete

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pagepith needs Python 3.11 or later: set PYTHON=")'
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt uv

$(VENV)/.local: pyproject.toml constraints.txt layers/core/pagepith_build/compilers.py | $(UV)
	needed=$$($(BUILD) --requirements) && $(INSTALL) $$needed
	@$(BUILD)
	$(INSTALL) --editable '.[aws]' --group local
	@touch $@

# torch goes through pip, which honours a CPU build that the machine's pip settings offer.
$(VENV)/.full: $(VENV)/.local
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt torch
	$(INSTALL) --editable '.[aws,train,mlflow,review,parquet,render,llm,langchain,llama-index,datatrove,crawl,mcp,duplicates]' --group dev
	@touch $@

$(SAM): | $(UV)
	$(UV) venv --quiet --clear --python $(BIN)/python .cache/sam
	$(UV) pip install --quiet --python .cache/sam/bin/python aws-sam-cli==$(SAM_VERSION)

.cache/sagemaker/.ready: pyproject.toml | extensions
	$(UV) venv --quiet --clear --python $(BIN)/python .cache/sagemaker
	$(UV) pip install --quiet --python $(SAGEMAKER) --editable '.[sagemaker]' --group local \
		sagemaker==$(SAGEMAKER_VERSION) pytest regex httpx
	@touch $@

.cache/ministack/.ready: | $(UV)
	$(WITH_LAMBDA_PYTHON) $(UV) venv --quiet --clear --python 3.13 .cache/ministack
	$(UV) pip install --quiet --python .cache/ministack/bin/python ministack==$(MINISTACK_VERSION) \
		aws-sam-translator cryptography
	@touch $@

$(RELEASED)/.ready: | $(SAM)
	rm -rf $(RELEASED) && mkdir -p $(RELEASED)
	git archive $(notdir $(RELEASED)) | tar -x -C $(RELEASED)
	@cd $(RELEASED) && export PATH="$(CURDIR)/$(BIN):$$PATH" && $(SAM_BUILD)
	@touch $@

.cache/llm/.ready: | $(UV)
	$(BIN)/python -m venv --clear .cache/llm
	.cache/llm/bin/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt torch
	$(UV) pip install --quiet --python .cache/llm/bin/python 'transformers[serving]>=5'
	@touch $@

.cache/lambda/.ready: constraints.txt | $(UV)
	$(WITH_LAMBDA_PYTHON) $(UV) venv --quiet --clear --python 3.13 .cache/lambda
	$(UV) pip install --quiet --python $(LAMBDA) --constraint constraints.txt awslambdaric
	@touch $@
