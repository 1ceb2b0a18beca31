# shellcheck shell=bash
# Starts a real Ollama and a real llama.cpp server on loopback, for the provider tests. Source it:
#
#   source .ci/model-servers.sh
#   start_model_servers     # exports SEDIMENT_TEST_OLLAMA and SEDIMENT_TEST_LLAMA_CPP
#   npm test
#   stop_model_servers
#
# Each server gets one thread. Several wait for each other in a spin, which on a busy machine is many times slower.
# Programs and the model are kept under SEDIMENT_CI_HOME, so only the first run downloads them.

source "$(dirname "${BASH_SOURCE[0]}")/free-port.sh"

MODEL_SERVERS_HOME="${SEDIMENT_CI_HOME:-/opt/sediment-ci}"
MODEL_SERVERS_PIDS=()

start_model_servers() {
  local data="$MODEL_SERVERS_HOME/llm-models" bin="$MODEL_SERVERS_HOME/ollama/bin"
  # Each gets its own prefix. In a shared one, Ollama loads llama.cpp's build of ggml and crashes.
  _install ollama ollama && _install llama.cpp llama-server || return
  mkdir -p "$data/smollm2" || return

  local ollama llama weights
  ollama="127.0.0.1:$(free_port)"
  HOME="$data" OLLAMA_HOST="$ollama" OLLAMA_MODELS="$data/ollama" OLLAMA_NO_CLOUD=1 \
    "$bin/ollama" serve >"$data/ollama.log" 2>&1 &
  MODEL_SERVERS_PIDS+=($!)
  _await_server "http://$ollama/api/version" "$data/ollama.log" || return

  if ! HOME="$data" OLLAMA_HOST="$ollama" "$bin/ollama" show smollm2 >/dev/null 2>&1; then
    _fetch_smollm2 "$data/smollm2" || return
    HOME="$data" OLLAMA_HOST="$ollama" "$bin/ollama" create smollm2 -f "$data/smollm2/Modelfile" \
      >"$data/import.log" 2>&1 || { cat "$data/import.log" >&2; return 1; }
  fi

  # llama.cpp serves the GGUF file that Ollama converted.
  weights=$(HOME="$data" OLLAMA_HOST="$ollama" "$bin/ollama" show smollm2 --modelfile | sed -n 's/^FROM //p')
  llama=$(free_port)
  OMP_NUM_THREADS=1 "$MODEL_SERVERS_HOME/llama.cpp/bin/llama-server" --model "$weights" --chat-template chatml \
    --ctx-size 4096 --threads 1 --parallel 1 --host 127.0.0.1 --port "$llama" >"$data/llama.log" 2>&1 &
  MODEL_SERVERS_PIDS+=($!)
  _await_server "http://127.0.0.1:$llama/health" "$data/llama.log" || return

  export SEDIMENT_TEST_OLLAMA="http://$ollama" SEDIMENT_TEST_LLAMA_CPP="http://127.0.0.1:$llama/v1"
}

stop_model_servers() {
  if ((${#MODEL_SERVERS_PIDS[@]})); then
    kill "${MODEL_SERVERS_PIDS[@]}" 2>/dev/null || true
    wait "${MODEL_SERVERS_PIDS[@]}" 2>/dev/null || true
  fi
  MODEL_SERVERS_PIDS=()
  unset SEDIMENT_TEST_OLLAMA SEDIMENT_TEST_LLAMA_CPP
}

_install() {
  local package=$1 program=$2 prefix="$MODEL_SERVERS_HOME/$1"
  [[ -x $prefix/bin/$program ]] || micromamba create -y -q -p "$prefix" -c conda-forge "$package=*=cpu*"
}

_fetch_smollm2() {
  local folder=$1 file revision=12fd25f77366fa6b3b4b768ec3050bf629380bac
  local source="${HF_ENDPOINT:-https://huggingface.co}/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/$revision"
  for file in config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors; do
    [[ -f $folder/$file ]] && continue
    curl -fsSL --retry 3 -o "$folder/$file.part" "$source/$file" && mv "$folder/$file.part" "$folder/$file" || return
  done
  cat >"$folder/Modelfile" <<'MODELFILE'
FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
MODELFILE
}

_await_server() {
  local url=$1 log=$2
  for _ in $(seq 240); do
    curl -fs --noproxy '*' -o /dev/null "$url" && return
    kill -0 "${MODEL_SERVERS_PIDS[-1]}" 2>/dev/null || break
    sleep 0.5
  done
  echo "No answer from $url. The end of $log:" >&2
  tail -n 20 "$log" >&2
  return 1
}
