# Ten minutes of generation without a pause. The GEMM gate holds each trial until the machine has recovered.
version: 1
name: sustained
question: Which engine is faster once the machine is hot?
arms:
  llama: { engine: llama-server, model: ../models/model-q8_0.gguf }
  mlx: { engine: mlx-lm, model: ../models/model-mlx-8bit }
workloads:
  hot: { kind: sustained, duration_s: 600, prompt_tokens: 64, output_tokens: 256 }
design:
  blocks: 6
  rest_s: 300
  metrics: [rested_tps, steady_tps]
gates:
  wait_s: 1800
