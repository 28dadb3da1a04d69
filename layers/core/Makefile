# Called by `sam build` from the repository's root. Needs no Docker: on any host, uv fetches Lambda's wheels
# and zig compiles the Cython modules for it.
LAMBDA_PYTHON := 3.13
UV := $(or $(wildcard $(CURDIR)/.venv/bin/uv),uv)
PYTHON := $(shell "$(UV)" python find --system --no-project $(LAMBDA_PYTHON) 2>/dev/null)
TARGET := $(ARTIFACTS_DIR)/python
RUN := PYTHONPATH=layers/core "$(UV)" run --quiet --no-project --isolated --python "$(or $(PYTHON),>=3.11)"
BUILD := python -m pagepith_build --target lambda

build-CoreLayer:
	@command -v "$(UV)" >/dev/null || { echo "the layer is built with uv: run 'make setup' first" >&2; exit 1; }
	"$(UV)" pip install --quiet --target "$(TARGET)" --only-binary :all: --link-mode copy \
		--python-version $(LAMBDA_PYTHON) --python-platform x86_64-manylinux_2_34 \
		--constraint constraints.txt --requirement pyproject.toml --extra aws
	needed=$$($(RUN) $(BUILD) --requirements) && $(RUN) $$(printf -- '--with %s ' $$needed) $(BUILD) --out "$(TARGET)"
	find "$(TARGET)" -name __pycache__ -prune -exec rm -rf {} +
	# The Python binding holds its own copy of the runtime.
	rm -rf "$(TARGET)/bin" "$(TARGET)"/onnxruntime/capi/libonnxruntime.so* \
		"$(TARGET)/onnxruntime/transformers" "$(TARGET)/onnxruntime/quantization" "$(TARGET)/onnxruntime/tools"
	find "$(TARGET)/numpy" -name tests -prune -exec rm -rf {} +
ifeq ($(PYTHON),)
	@echo "no Python $(LAMBDA_PYTHON) here, so the layer has no bytecode and cold starts will be slower" >&2
else
	"$(PYTHON)" -m compileall -q -j 0 --invalidation-mode unchecked-hash -s "$(ARTIFACTS_DIR)" -p /opt "$(TARGET)"
endif
