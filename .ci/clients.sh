#!/usr/bin/env bash
# Drives real coding agents against a scripted model: those named, or all four. Run `npm run build` first.
# They call home by default, so they run with no network but loopback, and none of this shell's variables.
set -euo pipefail
cd "$(dirname "$0")/.."

declare -A packages=(
  [claude-code]=@anthropic-ai/claude-code@2.1.358
  [codex]=@openai/codex@0.177.3
  [gemini]=@google/gemini-cli@0.72.0
  [opencode]=opencode-ai@1.19.5
)
(($#)) || set -- claude-code codex gemini opencode
folder=${SEDIMENT_TEST_CLIENTS_FOLDER:-$PWD/.cache/clients}

unshare=(unshare -n)
((EUID == 0)) || unshare+=(--map-root-user)
isolated() { "${unshare[@]}" sh -c 'ip link set lo up && exec "$@"' sh "$@"; }
if ! isolated true; then
  echo 'The real clients were NOT tested: they need `unshare -n` and `ip`, which do not work here.' >&2
  exit 77
fi

wanted=()
for client; do wanted+=("${packages[$client]:?is not one of ${!packages[*]}}"); done
mkdir -p "$folder"
npm install --prefix "$folder" --ignore-scripts --prefer-offline --no-audit --no-fund --save-exact "${wanted[@]}"

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
isolated env -i NO_COLOR=1 HOME="$home" PATH="$(dirname "$(command -v node)"):/usr/bin:/bin" \
  SEDIMENT_CACHE="${SEDIMENT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sediment}" \
  SEDIMENT_TEST_CLIENTS="$*" SEDIMENT_TEST_CLIENTS_FOLDER="$folder" \
  node_modules/.bin/vitest run test/clients
