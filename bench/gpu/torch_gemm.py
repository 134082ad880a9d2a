"""PyTorch's sustained half-precision GEMM: `python3 torch_gemm.py SIZE SECONDS`.

Prints "busy" once the GPU is loaded, and at the end the GFLOP/s of all but the first second.
"""

import sys
import time

import torch

size, seconds = int(sys.argv[1]), float(sys.argv[2])
a, b = (torch.randn(size, size, device="cuda", dtype=torch.float16) for _ in range(2))
c = torch.empty_like(a)


def work(duration_s: float) -> float:
    start, count = time.perf_counter(), 0
    while time.perf_counter() - start < duration_s:
        for _ in range(25):
            torch.matmul(a, b, out=c)
        torch.cuda.synchronize()
        count += 25
    return 2 * size**3 * count / (time.perf_counter() - start) / 1e9


work(1)
print("busy", flush=True)
print(work(seconds), flush=True)
