#!/usr/bin/env bash
# Lints all Python, and type-checks its source.
set -euo pipefail
cd "$(dirname "$0")/.."
tools="${SEDIMENT_CI_HOME:-/opt/sediment-ci}/python-checks"
[[ -x $tools/bin/mypy ]] || { python3 -m venv "$tools" && "$tools/bin/pip" install --quiet ruff mypy; }

"$tools/bin/ruff" check .
"$tools/bin/ruff" format --check .
"$tools/bin/mypy" --config-file training/mypy.ini training/sediment_training
(cd training && "$tools/bin/python" -m sediment_training.check examples/{turns,sentences,pairs,support}/*.txt examples/attributes/topics.txt)
