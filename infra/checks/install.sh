#!/usr/bin/env bash
# Installs pagepith as a user would, outside the checkout and without extras, and extracts a page.
set -euo pipefail
root=$PWD
uv=$root/$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$uv" build --quiet --wheel --out-dir "$scratch"
cd "$scratch"
cp "$root/samples/article.html" page.html

for source in "$scratch"/*.whl "git+file://$root"; do
  "$uv" venv --quiet --clear --python "$root/.venv/bin/python" env
  "$uv" pip install --quiet --python env/bin/python --constraint "$root/constraints.txt" "$source"
  env/bin/pagepith extract page.html --format json > result.json
  env/bin/python - <<'PYTHON'
import importlib.util, json

result = json.load(open("result.json", encoding="utf-8"))
assert "Warm the water" in result["content"] and "cookies" not in result["content"], result["content"]
assert result["model_version"] != "baseline", "the shipped models were not used"
assert not [name for name in ("torch", "boto3") if importlib.util.find_spec(name)], "the install is not bare"
PYTHON
  echo "installs and extracts: ${source##*/}"
done
