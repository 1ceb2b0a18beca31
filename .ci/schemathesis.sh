#!/usr/bin/env bash
# Fuzzes the HTTP API from its own OpenAPI document. Fails on a 5xx, or on a reply that breaks the document.
# Needs a built package (npm run build) and Python 3.10 or later. Extra arguments go to schemathesis.
set -euo pipefail
cd "$(dirname "$0")/.."

VERSION=4.32.5
root=$PWD
tools=${SEDIMENT_CI_HOME:-${TMPDIR:-/tmp}/sediment-ci}/schemathesis-$VERSION
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || { kill "$server"; wait "$server"; } 2>/dev/null; rm -rf "$work"' EXIT

if [ ! -x "$tools/bin/schemathesis" ]; then
  python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet "schemathesis==$VERSION"
fi

cd "$work"
export SEDIMENT_DB=$work/memory.db XDG_CONFIG_HOME=$work
export SEDIMENT_EMBEDDER=false SEDIMENT_SELECTOR=false SEDIMENT_COMPARER=false SEDIMENT_READER=false
sediment=(node "$root/dist/cli/main.js" --subject fuzzed)
field() { node -p "JSON.parse(fs.readFileSync(0, 'utf8')).$1"; }

# Random ids find nothing, so the fuzzer is given real ones to mix in.
"${sediment[@]}" add 'I work at Larkfield. My sister Ines lives in Oslo.' >/dev/null
memory=$("${sediment[@]}" --json remember 'I live in Porto.' | field 'results[0].affected[0].memoryId')
episode=$("${sediment[@]}" --json show "$memory" | field 'evidence[0].episodeId')
cat >schemathesis.toml <<TOML
[dictionaries.subjects]
values = ["fuzzed"]
[dictionaries.ids]
values = ["$memory", "$episode"]
[parameters]
"path.subject" = { dictionary = "subjects", probability = 0.8 }
"path.id" = { dictionary = "ids", probability = 0.8 }
TOML

"${sediment[@]}" --json serve --port 0 --rate-limit 0 >address.json 2>server.log &
server=$!
until [ -s address.json ]; do
  kill -0 "$server" || { cat server.log; exit 1; }
  sleep 0.2
done

if ! "$tools/bin/schemathesis" run "$(field url <address.json)/openapi.json" \
  --checks not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance \
  --phases fuzzing --max-examples 12 --seed 1 --suppress-health-check all --no-color "$@"; then
  grep '"status":5' server.log || true
  exit 1
fi
