#!/usr/bin/env bash
# Builds the Python client's wheel, installs it, type-checks it with its users, and runs it against a real server.
# Needs a built package (npm run build) and Python 3.11 or later. Extra arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/../clients/python"

tools=${SEDIMENT_CI_HOME:-${TMPDIR:-/tmp}/sediment-ci}/uv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# pip would take most of this step's time.
[[ -x $tools/bin/uv ]] || { python3 -m venv "$tools" && "$tools/bin/pip" install --quiet uv; }
uv() { "$tools/bin/uv" --quiet --system-certs --no-python-downloads "$@"; }

uv build --wheel --python "$tools/bin/python" --out-dir "$work"
uv venv --python "$tools/bin/python" "$work/venv"
uv pip install --python "$work/venv" --group test "$work"/*.whl

"$work/venv/bin/mypy" src tests ../../examples/*.py
no_proxy=127.0.0.1 "$work/venv/bin/pytest" --quiet -p no:cacheprovider "$@"
