#!/usr/bin/env bash
# Downloads an open model from Hugging Face and serves it on loopback until interrupted: with Ollama on port 11434, or
# with llama.cpp on port 8080. All that it installs goes under runs/models. Needs micromamba and Python 3.
#
#   scripts/serve-models.sh ollama 1.7B 360M
#   scripts/serve-models.sh llama.cpp 1.7B
set -euo pipefail
server=$1
shift
home=${MODELS_DIR:-$(dirname "$0")/../runs/models}
mkdir -p "$home"
cd "$home"

install() { [ -d "$1" ] || micromamba create -y -q -p "$PWD/$1" -c conda-forge "$2"; }
name_of() { echo "smollm2:${1,,}-instruct-q8_0"; }

install ollama 'ollama=0.24.0=cpu*'
[ -x py/bin/hf ] || { python3 -m venv py && py/bin/pip install -q huggingface_hub; }

# Ollama converts and quantises the weights for both servers.
export OLLAMA_MODELS=$PWD/models OLLAMA_HOST=127.0.0.1:${OLLAMA_PORT:-11434} OLLAMA_NUM_PARALLEL=4 OLLAMA_KEEP_ALIVE=60m OLLAMA_NO_CLOUD=1
ollama/bin/ollama serve &> ollama.log &
pid=$!
trap 'kill $pid' EXIT
until ollama/bin/ollama list > /dev/null 2>&1; do sleep 0.5; kill -0 $pid; done

for size in "$@"; do
  ollama/bin/ollama show "$(name_of "$size")" > /dev/null 2>&1 && continue
  py/bin/hf download "HuggingFaceTB/SmolLM2-$size-Instruct" --local-dir "SmolLM2-$size-Instruct" \
    --include '*.json' --include '*.safetensors' --include merges.txt --exclude 'onnx/*'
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

if [ "$server" = llama.cpp ]; then
  install llamacpp 'llama.cpp=9222=cpu*'
  weights=$(ollama/bin/ollama show --modelfile "$(name_of "$1")" | sed -n 's/^FROM //p')
  kill $pid
  llamacpp/bin/llama-server --model "$weights" --alias "$(name_of "$1" | tr : -)" --chat-template chatml \
    --host 127.0.0.1 --port "${LLAMA_PORT:-8080}" --parallel 2 --ctx-size 16384 --embeddings --pooling mean 2> llama.log &
  pid=$!
  until curl -sf "127.0.0.1:${LLAMA_PORT:-8080}/health" > /dev/null; do sleep 0.5; kill -0 $pid; done
fi
echo ready
wait $pid
