#!/usr/bin/env bash
# The container's entry point. $1 is /opt/ml; the working directory holds the unpacked source.
set -u
if ! python -m pip install --quiet --disable-pip-version-check --requirement requirements.txt; then
  echo "cannot install the training code's requirements; the job's log has pip's message" > "$1/output/failure"
  exit 1
fi
exec python -m pagepith_training.sagemaker.entry "$1"
