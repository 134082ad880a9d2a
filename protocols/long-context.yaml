# The study "MLX vs llama.cpp on an M3 Ultra: mlx-lm decodes 1.49x faster, and one run is not an answer",
# with repeats. It was made on an M3 Ultra with 512 GB. A trial takes about 40 minutes and a block two hours,
# so spread it over nights: `tare run --for 8h`, then `tare resume`.
version: 1
name: long-context
question: Which engine is fastest on Qwen3.6-27B with a prompt of 234,158 tokens?
arms:
  llama:
    engine: llama-server
    model: ../models/Qwen3.6-27B-Q8_0.gguf
    expect: { prefill_tps: 96, decode_tps: 5.1 }
  mlx:
    engine: mlx-lm
    model: ../models/Qwen3.6-27B-8bit
    expect: { prefill_tps: 102, decode_tps: 7.6 }
  omlx:
    engine: omlx
    model: ../models/Qwen3.6-27B-8bit
    # The prefill rate is a guess; `expect` only serves to plan the duration.
    expect: { prefill_tps: 100, decode_tps: 3.7 }
baseline: llama
workloads:
  far: { kind: needle, prompt_tokens: 234158, output_tokens: 512 }
design:
  blocks: 12
  stop_early: true
  metrics: [decode_tps, prefill_tps]
gates:
  # Both limits suit that machine. For yours, see `tare calibrate` and `tare doctor`.
  gemm: { min_tflops: 20.5 }
  # Add `command: [program, argument]` to have tare force the fans.
  fans: { min_rpm: 2500 }
  wait_s: 3600
limits:
  first_token_s: 7200
  stall_s: 120
