#!/usr/bin/env bash
# Builds this machine's wheel with the oldest Python, audits it, and tests it on each Python that is here.
set -euo pipefail
root=$PWD
uv=$root/$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PAGEPITH_BUILD_DIR=${PAGEPITH_BUILD_DIR:-$root/build/extensions} UV_PYTHON_DOWNLOADS=never
unset PYTHONPATH

"$uv" build --quiet --python 3.11 --wheel --out-dir "$scratch/built"
cd "$scratch"
"$uv" venv --quiet --python 3.11 tools
"$uv" pip install --quiet --python tools/bin/python abi3audit auditwheel patchelf
if [ "$(uname)" = Linux ]; then
  PATH=$scratch/tools/bin:$PATH auditwheel repair --wheel-dir wheel built/*.whl
else
  mv built wheel
fi
tools/bin/abi3audit --strict --summary wheel/*-cp311-abi3-*.whl

for version in 3.11 3.12 3.13 3.14; do
  if "$uv" venv --quiet --clear --python $version env 2>/dev/null; then
    "$uv" pip install --quiet --python env/bin/python --only-binary :all: wheel/*.whl pytest
    echo "Python $version: $(basename wheel/*.whl)"
    env/bin/python -m pytest --quiet -p no:cacheprovider "$root/tests/wheel"
  else
    echo "Python $version: not on this machine"
  fi
done
