# How prefill and decode change with the length of the prompt. The points lie 2x apart,
# which is close enough for tare to place a crossover between two of them.
version: 1
name: depth-sweep
question: At what prompt length does the faster engine change?
arms:
  llama: { engine: llama-server, model: ../models/model-q8_0.gguf, args: [-fa, "on"] }
  mlx: { engine: mlx-lm, model: ../models/model-mlx-8bit }
workloads:
  depth: { prompt_tokens: [512, 1024, 2048, 4096, 8192, 16384, 32768], output_tokens: 256 }
design:
  blocks: 10
