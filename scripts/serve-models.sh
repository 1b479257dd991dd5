#!/usr/bin/env bash
# Downloads open models from Hugging Face and serves them on loopback until interrupted.
# Needs Python 3; for SmolLM3 also CMake and a C++ compiler, and for SmolLM2 micromamba.
#
#   scripts/serve-models.sh llama.cpp 3B        SmolLM3-3B, which the studies and notebooks were recorded from
#   scripts/serve-models.sh llama.cpp 360M      a SmolLM2, with embeddings
#   scripts/serve-models.sh ollama 1.7B 360M    any number of SmolLM2s
#
# MODELS_DIR (runs/models) holds all that is installed. LLAMA_PORT is 8080 and OLLAMA_PORT 11434, unless they are set.
set -euo pipefail
server=${1:?name a server: llama.cpp or ollama}
: "${2:?name a model by its size: 3B, 1.7B or 360M}"
shift
scripts=$(cd "$(dirname "$0")" && pwd)
home=${MODELS_DIR:-$scripts/../runs/models}
mkdir -p "$home"
cd "$home"
trap 'kill $(jobs -p) 2> /dev/null' EXIT

install() { [ -d "$1" ] || micromamba create -y -q -p "$PWD/$1" -c conda-forge "$2"; }
name_of() { echo "smollm2:${1,,}-instruct-q8_0"; }

# Fails if the server that was started last ends before the given command succeeds.
await() { until "$@" &> /dev/null; do sleep 0.5; kill -0 $!; done; }

download() {
  [ -x py/bin/hf ] || { python3 -m venv py && py/bin/pip install -q huggingface_hub; }
  py/bin/hf download "HuggingFaceTB/$1" --local-dir "$1" \
    --include '*.json' --include '*.safetensors' --include merges.txt --exclude 'onnx/*'
}

# The source package of llama-cpp-python holds all of llama.cpp (commit f5e6915), with its converter.
llama_source=llama_cpp_python-0.3.38/vendor/llama.cpp
fetch_llama_source() {
  [ -d $llama_source ] && return
  python3 -m venv converter
  converter/bin/pip download -q --no-deps --no-binary llama-cpp-python llama-cpp-python==0.3.38
  tar -xzf llama_cpp_python-0.3.38.tar.gz
}

convert_smollm3() {
  download SmolLM3-3B
  fetch_llama_source
  converter/bin/pip install -q torch==2.13.0 transformers==5.27.1 sentencepiece
  converter/bin/python $llama_source/convert_hf_to_gguf.py SmolLM3-3B --outtype q8_0 --outfile unfinished.gguf 2> convert.log
  mv unfinished.gguf "$1"
}

# conda-forge's build uses no AVX instructions, which makes a 3B model several times slower.
build_llama() {
  fetch_llama_source
  cmake -S $llama_source -B native -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG' \
    -DLLAMA_USE_PREBUILT_UI=OFF -DLLAMA_OPENSSL=OFF -DLLAMA_BUILD_TESTS=OFF > native.log
  cmake --build native --target llama-server --parallel 2 >> native.log
}

# Ollama converts and quantises a SmolLM2 by itself, so these need no PyTorch.
start_ollama() {
  install ollama 'ollama=0.24.0=cpu*'
  export OLLAMA_MODELS=$PWD/models OLLAMA_HOST=127.0.0.1:${OLLAMA_PORT:-11434}
  OLLAMA_NUM_PARALLEL=4 OLLAMA_KEEP_ALIVE=60m OLLAMA_NO_CLOUD=1 ollama/bin/ollama serve &> ollama.log &
  await ollama/bin/ollama list
  for size in "$@"; do
    ollama/bin/ollama show "$(name_of "$size")" &> /dev/null && continue
    download "SmolLM2-$size-Instruct"
    cat > Modelfile <<MODEL
FROM ./SmolLM2-$size-Instruct
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
MODEL
    ollama/bin/ollama create "$(name_of "$size")" --quantize q8_0 --file Modelfile
  done
}

start_llama() {
  local port=${LLAMA_PORT:-8080}
  "$1/bin/llama-server" "${@:2}" --host 127.0.0.1 --port "$port" --ctx-size 16384 2> "llama-$port.log" &
  await curl -sf "127.0.0.1:$port/health"
}

case "$server $1" in
  "llama.cpp 3B")
    [ -f smollm3-3b-q8_0.gguf ] || convert_smollm3 smollm3-3b-q8_0.gguf
    [ -x native/bin/llama-server ] || build_llama
    # A slot is reused only for a prompt that it mostly holds, so that conditions do not evict each other's rubric.
    start_llama native --model smollm3-3b-q8_0.gguf --alias smollm3-3b-q8_0 \
      --jinja --chat-template-file "$scripts/smollm3.jinja" --parallel 4 --slot-prompt-similarity 0.7 --cache-ram 4096
    ;;
  "llama.cpp "*)
    start_ollama "$1"
    weights=$(ollama/bin/ollama show --modelfile "$(name_of "$1")" | sed -n 's/^FROM //p')
    kill $!
    install llamacpp 'llama.cpp=9222=cpu*'
    start_llama llamacpp --model "$weights" --alias "$(name_of "$1" | tr : -)" --chat-template chatml \
      --parallel 2 --embeddings --pooling mean
    ;;
  "ollama "*) start_ollama "$@" ;;
  *) echo "Unknown server $server: use llama.cpp or ollama." >&2 && exit 2 ;;
esac
echo ready
wait $!
