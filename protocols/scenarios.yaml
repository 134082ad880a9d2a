# The four shipped conversations, judged by what a user waits for: all output over all time.
version: 1
name: scenarios
question: Which engine finishes everyday work sooner?
arms:
  llama: { engine: llama-server, model: ../models/model-q8_0.gguf }
  ollama: { engine: ollama, model: ../models/model-q8_0.gguf }
  mlx: { engine: mlx-lm, model: ../models/model-mlx-8bit }
workloads:
  writing: { kind: chat, scenario: creative-writing }
  classify: { kind: chat, scenario: doc-classification }
  agent: { kind: chat, scenario: ops-agent }
  prefill: { kind: chat, scenario: prefill-stress }
design:
  blocks: 12
  metrics: [effective_tps, ttft_ms]
