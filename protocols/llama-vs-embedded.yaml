# One GGUF file on two builds of llama.cpp. scripts/install-engines.sh installs llama-server and the model.
version: 1
name: llama-vs-embedded
question: Is the embedded engine faster than conda-forge's llama-server on SmolLM2-135M-Instruct, on one CPU thread?
seed: 7
arms:
  llama-server: { engine: llama-server, model: ../models/smollm2-135m-q8_0.gguf, threads: 1 }
  embedded: { engine: embedded, model: ../models/smollm2-135m-q8_0.gguf, device: cpu, threads: 1 }
workloads:
  short: { prompt_tokens: 96, output_tokens: 64 }
design:
  blocks: 10
