#!/usr/bin/env bash
# Installs pagepith as a user would, outside the checkout and without extras, and extracts a page.
set -euo pipefail
root=$PWD
uv=$root/$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A module is compiled again only if the source that it is installed from differs from this checkout's.
export PAGEPITH_BUILD_DIR=${PAGEPITH_BUILD_DIR:-$root/build/extensions}

"$uv" build --quiet --python "$root/.venv/bin/python" --sdist --wheel --out-dir "$scratch"
cd "$scratch"
cp "$root/samples/article.html" page.html

for source in "$scratch"/*.tar.gz "$scratch"/*-abi3-*.whl "git+file://$root"; do
  "$uv" venv --quiet --clear --python "$root/.venv/bin/python" env
  "$uv" pip install --quiet --python env/bin/python --constraint "$root/constraints.txt" "$source"
  env/bin/pagepith extract page.html --format json > result.json
  env/bin/python - <<'PYTHON'
import importlib.util, json, pathlib

import pagepith

result = json.load(open("result.json", encoding="utf-8"))
assert "Warm the water" in result["content"] and "cookies" not in result["content"], result["content"]
assert result["model_version"] != "baseline", "the shipped models were not used"
assert not [name for name in ("torch", "boto3") if importlib.util.find_spec(name)], "the install is not bare"
sources = list(pathlib.Path(pagepith.__path__[0]).rglob("*.pyx"))
assert sources, "`pagepith sagemaker push-code` would have no Cython source to send"
assert all(source.with_suffix(".abi3.so").is_file() for source in sources), "a module was not compiled"
PYTHON
  echo "installs and extracts: ${source##*/}"
done
