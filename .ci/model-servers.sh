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
  local data="$MODEL_SERVERS_HOME/llm-models" llama weights
  # Each gets its own prefix. In a shared one, Ollama loads llama.cpp's build of ggml and crashes.
  _install llama.cpp llama-server && start_ollama || return
  _import_smollm2 smollm2 135M 12fd25f77366fa6b3b4b768ec3050bf629380bac || return

  # llama.cpp serves the GGUF file that Ollama converted.
  weights=$(_ollama show smollm2 --modelfile | sed -n 's/^FROM //p')
  llama=$(free_port)
  OMP_NUM_THREADS=1 "$MODEL_SERVERS_HOME/llama.cpp/bin/llama-server" --model "$weights" --chat-template chatml \
    --ctx-size 4096 --threads 1 --parallel 1 --host 127.0.0.1 --port "$llama" >"$data/llama.log" 2>&1 &
  MODEL_SERVERS_PIDS+=($!)
  _await_server "http://127.0.0.1:$llama/health" "$data/llama.log" || return

  export SEDIMENT_TEST_LLAMA_CPP="http://127.0.0.1:$llama/v1"
}

start_ollama() {
  local data="$MODEL_SERVERS_HOME/llm-models" address
  _install ollama ollama && mkdir -p "$data" || return
  address="127.0.0.1:$(free_port)"
  HOME="$data" OLLAMA_HOST="$address" OLLAMA_MODELS="$data/ollama" OLLAMA_NO_CLOUD=1 \
    "$MODEL_SERVERS_HOME/ollama/bin/ollama" serve >"$data/ollama.log" 2>&1 &
  MODEL_SERVERS_PIDS+=($!)
  _await_server "http://$address/api/version" "$data/ollama.log" || return
  export SEDIMENT_TEST_OLLAMA="http://$address"
}

# For the benchmark of a weak model, after start_ollama. It downloads 3.4 GB, and uses every core.
# A CPU's speed is bound by reading the weights, so they are cut to 8 bits.
import_benchmark_model() {
  _import_smollm2 smollm2-1.7b 1.7B 31b70e2e869a7173562077fd711b654946d38674 "$(nproc)" q8_0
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

_ollama() {
  HOME="$MODEL_SERVERS_HOME/llm-models" OLLAMA_HOST="$SEDIMENT_TEST_OLLAMA" "$MODEL_SERVERS_HOME/ollama/bin/ollama" "$@"
}

_import_smollm2() {
  local name=$1 size=$2 revision=$3 threads=${4:-1} quantization=${5:-}
  local tag="$name:${quantization:-latest}" folder="$MODEL_SERVERS_HOME/llm-models/$name" file
  local source="${HF_ENDPOINT:-https://huggingface.co}/HuggingFaceTB/SmolLM2-$size-Instruct/resolve/$revision"
  _ollama show "$tag" >/dev/null 2>&1 && return
  mkdir -p "$folder" || return
  for file in config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors; do
    [[ -f $folder/$file ]] && continue
    curl -fsSL --retry 3 -o "$folder/$file.part" "$source/$file" && mv "$folder/$file.part" "$folder/$file" || return
  done
  cat >"$folder/Modelfile" <<MODELFILE
FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread $threads
MODELFILE
  _ollama create "$tag" ${quantization:+--quantize "$quantization"} -f "$folder/Modelfile" >"$folder/import.log" 2>&1 ||
    { cat "$folder/import.log" >&2; return 1; }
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
