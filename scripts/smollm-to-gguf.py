"""Converts a SmolLM2 safetensors folder to an F16 GGUF: smollm-to-gguf.py FOLDER FILE.

llama.cpp's own converter is not in its conda-forge package, and needs PyTorch.
"""

import json
import sys
from pathlib import Path

import gguf
import mlx.core as mx  # NumPy alone cannot read bf16.
import numpy as np


def main(folder: Path, target: str) -> None:
    config = read_json(folder / "config.json")
    writer = gguf.GGUFWriter(target, "llama")
    add_shape(writer, config)
    add_tokenizer(writer, folder, config)
    add_tensors(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_shape(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_name("SmolLM2 135M Instruct")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json(folder / "tokenizer_config.json")["chat_template"])


def add_tensors(writer: gguf.GGUFWriter, folder: Path, config: dict) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, stored in sorted(mx.load(str(folder / "model.safetensors")).items()):
        weights = np.array(stored.astype(mx.float32))
        if name.endswith("q_proj.weight"):
            weights = pair_rotary_rows(weights, config["num_attention_heads"])
        if name.endswith("k_proj.weight"):
            weights = pair_rotary_rows(weights, config["num_key_value_heads"])
        is_norm = weights.ndim == 1
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weights if is_norm else weights.astype(np.float16))


def pair_rotary_rows(weights: np.ndarray, heads: int) -> np.ndarray:
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def read_json(path: Path) -> dict:
    return json.loads(path.read_text(encoding="utf-8"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
