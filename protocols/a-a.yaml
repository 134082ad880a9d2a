# The same arm twice. Any verdict of "faster" here is a false one, and the width of the interval
# is the smallest difference that this machine can show. Run it before you trust a close result.
version: 1
name: a-a
question: Does this machine call a model faster than itself?
arms:
  first: { engine: llama-server, model: ../models/smollm2-135m-q8_0.gguf }
  second: { engine: llama-server, model: ../models/smollm2-135m-q8_0.gguf }
workloads:
  short: { prompt_tokens: 512, output_tokens: 256 }
design:
  blocks: 10
