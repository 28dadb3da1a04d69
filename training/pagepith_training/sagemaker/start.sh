#!/usr/bin/env bash
# The container's entry point. $1 is /opt/ml; the working directory holds the unpacked source.
set -u
root=$1

fail() {
  echo "cannot $1; the job's log says why" > "$root/output/failure"
  exit 1
}

# This script replaces the image's entry point, which would add these libraries when the driver is too old.
if libraries=$(python -m pagepith_training.sagemaker.cuda) && [ -n "$libraries" ]; then
  export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
fi

python -m pagepith_build --requirements | tr ' ' '\n' > build-requirements.txt
python -m pip install --quiet --disable-pip-version-check \
  --requirement requirements.txt --requirement build-requirements.txt ||
  fail "install the training code's requirements"
python -m pagepith_build || fail "compile pagepith"
exec python -m pagepith_training.sagemaker.entry "$root"
