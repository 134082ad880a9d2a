# The study in reports/three-engines.html. scripts/install-engines.sh installs its engines and models.
# It is sized for one core of a small Linux VM: on a real machine, lengthen the prompts and drop `threads` and `env`.
version: 1
name: three-engines
question: >-
  How do llama-server, Ollama and mlx-lm compare on SmolLM2-135M-Instruct? These are CPU builds on one core of a small
  VM, so the answer is about these builds, and says nothing of these engines on a GPU or a Mac.
seed: 20261225
arms:
  # The conda-forge build of llama.cpp has no AVX in its CPU backend. Ollama's has.
  llama-server: { engine: llama-server, model: ../models/smollm2-135m-q8_0.gguf, threads: 1 }
  ollama: { engine: ollama, model: ../models/smollm2-135m-q8_0.gguf, threads: 1 }
  # MLX's CPU backend is at its fastest with float32 weights and OpenBLAS.
  mlx-lm:
    engine: mlx-lm
    model: ../models/smollm2-135m-mlx-f32
    env: { LD_PRELOAD: libopenblas.so.0, OPENBLAS_NUM_THREADS: 1 }
workloads:
  depth: { prompt_tokens: [96, 192, 384], output_tokens: 48 }
  needle: { kind: needle, prompt_tokens: 256, needles: 2, output_tokens: 64 }
  agent: { kind: chat, scenario: ops-agent, turns: 2, output_tokens: 32 }
design:
  blocks: 26
