#!/usr/bin/env bash
# Packs the package, installs it outside the checkout with no development dependency, and uses it there.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT

npm pack --silent --pack-destination "$project" >/dev/null
tarball=$(echo "$project"/*.tgz)
npx publint run --strict "$tarball"
if tar -tzf "$tarball" | grep -Ev '^package/(adapters/[a-z]*\.safetensors|dist/.*\.(js|d\.ts|json)|dist/web/.*|dist/cli/chunks/LICENSE\..*|package\.json|README\.md|LICENSE)$|^$' ||
  tar -tzf "$tarball" | grep '\.test\.'; then
  echo 'The package holds the stray files above.' >&2
  exit 1
fi

cp test/package/* "$project"
cd "$project"
npm install --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error "$tarball" ai@7
# On Node 20, the one install script that matters compiles SQLite, for minutes. The checkout has done so.
compiled=$checkout/node_modules/better-sqlite3/build
[[ ! -d $compiled ]] || cp -r "$compiled" node_modules/better-sqlite3/
[[ ! -e node_modules/onnxruntime-node ]]
"$checkout/node_modules/.bin/tsc" -p . --typeRoots "$checkout/node_modules/@types"
node use.js
