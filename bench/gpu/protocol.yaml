version: 1
name: gpu-check
question: Do 16 layers decode 1.25x as fast as 20?
seed: 1
arms:
  layers-20: { engine: openai, model: stack, device: gpu, command: [python3, server.py, "{port}", "20"] }
  layers-16: { engine: openai, model: stack, device: gpu, command: [python3, server.py, "{port}", "16"] }
workloads:
  short: { prompt_tokens: 512, output_tokens: 768 }
design:
  blocks: 4
  metrics: [decode_tps, energy_per_token_j, peak_memory_gib]
gates:
  clock: { min_mhz: 500 }
  temperature: { max_c: 90 }
  wait_s: 180
