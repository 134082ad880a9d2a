# Claims from five public articles, reworded, with the figures that came with them.
# Try: tare audit examples/published-claims.yaml -o notice.html
version: 1
title: Published claims about MLX and llama.cpp
claims:
  - id: m3-first-prefill
    statement: On an M3 Ultra, llama.cpp prefills a 234,158-token prompt 2.1x as fast as mlx-lm
    source: &m3 "MLX vs llama.cpp on an M3 Ultra: mlx-lm decodes 1.49x faster, and one run is not an answer"
    metric: prefill_tps
    arm: llama.cpp
    baseline: mlx-lm
    ratio: 2.1
    workload: depth@234158
    order: sequential
    withdrawn: in the same article
    replaced_by: m3-prefill-tie
    evidence:
      llama.cpp: { values: [95.6], fans: verified }
      mlx-lm: { fans: idle, later_values: [101.9, 114.0, 109.3] }

  - id: m3-first-decode
    statement: On an M3 Ultra, llama.cpp decodes 1.4x as fast as mlx-lm at that depth
    source: *m3
    metric: decode_tps
    arm: llama.cpp
    baseline: mlx-lm
    ratio: 1.4
    workload: depth@234158
    order: sequential
    withdrawn: in the same article
    replaced_by: m3-decode-gap
    evidence:
      llama.cpp: { values: [5.10], fans: verified }
      mlx-lm: { fans: idle, later_values: [7.58, 7.89, 8.33] }

  - id: m3-decode-gap
    statement: On an M3 Ultra, mlx-lm decodes 1.49x as fast as llama.cpp at that depth
    source: *m3
    metric: decode_tps
    arm: mlx-lm
    baseline: llama.cpp
    ratio: 1.49
    workload: depth@234158
    order: sequential
    evidence:
      mlx-lm: { values: [7.58], later_values: [7.89, 8.33], clock_mhz: 700, estimator: slope, fans: verified }
      llama.cpp: { values: [5.10], clock_mhz: 655, estimator: server-mean, fans: verified }

  - id: m3-prefill-tie
    statement: On an M3 Ultra, mlx-lm and llama.cpp prefill equally fast
    source: *m3
    metric: prefill_tps
    arm: mlx-lm
    baseline: llama.cpp
    ratio: equivalent
    workload: depth@234158
    order: sequential
    evidence:
      mlx-lm: { values: [101.9, 114.0, 109.3], fans: verified }
      llama.cpp: { values: [95.6], fans: verified }

  - id: m3-omlx-decode
    statement: On an M3 Ultra, llama.cpp decodes 1.39x as fast as oMLX
    source: *m3
    metric: decode_tps
    arm: llama.cpp
    baseline: oMLX
    ratio: 1.39
    workload: depth@234158
    order: sequential
    evidence:
      llama.cpp: { values: [5.10], fans: verified }
      oMLX: { values: [3.66], later_values: [4.15], fans: verified }

  - id: m3-memory
    statement: On an M3 Ultra, mlx-lm takes 1.41x the memory of llama.cpp
    source: *m3
    metric: peak_memory_gib
    arm: mlx-lm
    baseline: llama.cpp
    ratio: 1.41
    workload: depth@234158
    order: sequential
    evidence:
      mlx-lm: { values: [119.9], basis: whole-system }
      llama.cpp: { values: [85.2], basis: whole-system }

  - id: m1-ollama-slower
    statement: On an M1 Max, Ollama is 37% slower than LM Studio, though both run llama.cpp
    source: &llb The local-llm-bench write-up on MLX against llama.cpp
    metric: effective_tps
    arm: Ollama
    baseline: LM Studio
    ratio: 0.63
    workload: ops-agent
    order: sequential
    evidence:
      Ollama: { values: [26.0], model: "qwen3:30b" }
      LM Studio: { values: [41.7], model: qwen3-30b-a3b-instruct-2507 }

  - id: m1-no-overhead
    statement: On an M1 Max, LM Studio costs nothing over plain llama.cpp
    source: *llb
    metric: effective_tps
    arm: LM Studio
    baseline: llama.cpp
    ratio: equivalent
    workload: ops-agent
    evidence:
      LM Studio: { values: [41.7] }
      llama.cpp: { values: [41.4] }

  - id: m1-chart-omlx
    statement: On an M1 Max, oMLX gives 38.0 effective tok/s with Qwen3 30B-A3B
    source: *llb
    metric: effective_tps
    arm: oMLX
    value: 38.0
    workload: ops-agent
    evidence:
      oMLX: { values: [33.2] } # from the result file published for that model

  - id: m1-chart-lm-studio
    statement: On an M1 Max, LM Studio's MLX engine gives 17.0 effective tok/s with Qwen3 30B-A3B
    source: *llb
    metric: effective_tps
    arm: LM Studio MLX
    value: 17.0
    workload: ops-agent
    evidence:
      LM Studio MLX: { values: [35.7] } # from the result file published for that model

  - id: m1-omlx-prefill
    statement: On an M1 Max, oMLX gives 27.8 effective tok/s on the prefill test
    source: The README of local-llm-bench, which notes the cache
    metric: effective_tps
    arm: oMLX
    value: 27.8
    workload: prefill-stress
    evidence:
      # The time to the first token stayed between 1.7 and 2.4 s while the prompt grew 13-fold.
      oMLX: { values: [27.8], cache_hit: true }

  - id: m4-mlx-faster
    statement: On an M4 Pro, MLX is 30 to 50% faster than llama.cpp
    source: &which "MLX vs llama.cpp on Apple Silicon: Which Is Faster for Local AI in 2026?"
    metric: decode_tps
    arm: MLX
    baseline: llama.cpp
    ratio: [1.3, 1.5]
    evidence:
      MLX: { derived: true } # the article says that this column is the other one times the speed-up

  - id: 7b-no-chip
    statement: MLX runs a 7B model at 4 bits at about 230 tok/s (no chip is named)
    source: *which
    metric: decode_tps
    arm: MLX
    value: 230
    physics: { active_weights_gb: 3.5 }

  - id: 7b-on-m4-pro
    statement: The same 230 tok/s, if read as a figure for the M4 Pro that the article recommends
    source: *which
    metric: decode_tps
    arm: MLX
    value: 230
    physics: { chip: M4 Pro, active_weights_gb: 3.5 }

  - id: 7b-on-m4-max
    statement: The same 230 tok/s, if read as a figure for the M4 Max that the article recommends
    source: *which
    metric: decode_tps
    arm: MLX
    value: 230
    physics: { chip: M4 Max, active_weights_gb: 3.5 }

  - id: phone-decode
    statement: On an iPhone 16 Pro, MLX decodes Llama 3.2 3B at 28.1 tok/s, against 22.4 for llama.cpp
    source: &mobile "Apple MLX vs llama.cpp: Mobile LLM Benchmarks"
    metric: decode_tps
    arm: MLX
    baseline: llama.cpp
    ratio: 1.25
    evidence:
      MLX: { values: [28.1] }
      llama.cpp: { values: [22.4] }

  - id: phone-prefill
    statement: On an iPhone 16 Pro, MLX prefills Llama 3.2 3B at 98.4 tok/s, against 72.1 for llama.cpp
    source: *mobile
    metric: prefill_tps
    arm: MLX
    baseline: llama.cpp
    ratio: 1.36
    evidence:
      MLX: { values: [98.4] }
      llama.cpp: { values: [72.1] }

  - id: phone-energy
    statement: On that phone, a token takes 1.4 to 1.8 mJ
    source: *mobile
    metric: energy_per_token_j
    arm: either engine
    value: [0.0014, 0.0018]
    physics: { active_weights_gb: 1.8 }

  - id: phi-builds
    statement: On an M4 Max, the MLX and GGUF builds of Phi-4-mini-reasoning differ in speed
    source: "Accelerating Inference: MLX vs. GGUF Models Compared"
    metric: decode_tps
    arm: MLX
    baseline: GGUF
    evidence: # the figures are not at hand, so none is stated
      MLX: { n: 1 }
      GGUF: { n: 1 }
