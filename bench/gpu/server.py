"""An OpenAI-style server that does real GPU work for each token: `python3 server.py PORT LAYERS`.

The model is a stack of random square layers of 512 MiB each, so a token's time is set by memory bandwidth,
as a real model's is. A word is a token.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

import torch

WIDTH = 16384
WORDS = "the quick brown fox jumps over a lazy dog while seven old ships sail home under grey winter skies".split()
port, depth = int(sys.argv[1]), int(sys.argv[2])
layers = [torch.randn(WIDTH, WIDTH, device="cuda", dtype=torch.float16) / WIDTH**0.5 for _ in range(depth)]


def forward(tokens: int) -> str:
    state = torch.randn(tokens, WIDTH, device="cuda", dtype=torch.float16)
    for layer in layers:
        state = state @ layer
    return " " + WORDS[state[-1].argmax().item() % len(WORDS)]


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self.begin(200 if self.path == "/v1/models" else 404, "application/json")
        self.wfile.write(json.dumps({"data": [{"id": "stack"}]}).encode())

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path != "/v1/completions":
            return self.begin(404, "application/json")
        prompt, wanted = len(body["prompt"].split()), body["max_tokens"]
        self.begin(200, "text/event-stream")
        for index in range(wanted):
            self.event({"choices": [{"text": forward(1 if index else prompt)}]})
        usage = {"prompt_tokens": prompt, "completion_tokens": wanted}
        self.event({"choices": [{"text": "", "finish_reason": "length"}], "usage": usage})
        self.wfile.write(b"data: [DONE]\n\n")

    def begin(self, status: int, content_type: str) -> None:
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.end_headers()

    def event(self, record: dict) -> None:
        self.wfile.write(f"data: {json.dumps(record)}\n\n".encode())


HTTPServer(("127.0.0.1", port), Handler).serve_forever()
