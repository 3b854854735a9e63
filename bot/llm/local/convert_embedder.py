"""Writing a BERT-shaped embedding model with XLM-R's tokenizer as a GGUF file. Only the fetching child loads this."""

import json
from base64 import b64decode
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf

from bot.llm.chat import ModelError
from bot.llm.local.gguf_writing import Kind, Tensor, stored_in, write

ARCH = gguf.MODEL_ARCH.BERT
POOLING = "1_Pooling/config.json"
POOLINGS = {"pooling_mode_cls_token": gguf.PoolingType.CLS, "pooling_mode_mean_tokens": gguf.PoolingType.MEAN}
SHARE = 0.6  # of the checkpoint's size, which the result takes at most


def convert(folder: Path, name: str, target: Path, on_share: Callable[[float], None]) -> None:
    """Read the checkpoint, tokenizer and pooling in `folder`, and write `target`."""
    config, tokenizer, pooling = (
        json.loads((folder / file).read_bytes()) for file in ("config.json", "tokenizer.json", POOLING)
    )
    pooled = [kind for key, kind in POOLINGS.items() if pooling.get(key)]
    shaped = config["model_type"] in ("bert", "xlm-roberta")
    if not shaped or tokenizer["model"].get("type") != "Unigram" or len(pooled) != 1:
        cure = "set EMBEDDING_MODEL to a repository that has a GGUF file, or leave it empty"
        raise ModelError("unavailable", f"{name} is of a kind that cannot be converted: {cure}.")
    # XLM-R counts positions from just after its padding token's id, and llama.cpp from 0.
    first_position = config["pad_token_id"] + 1 if config["model_type"] == "xlm-roberta" else 0
    positions = range(first_position, config["max_position_embeddings"])

    out = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[ARCH])
    out.add_name(name)
    out.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    out.add_pooling_type(pooled[0])
    out.add_context_length(len(positions))
    _add_shape(out, config)
    _add_vocabulary(out, tokenizer)
    rows = {"position_embd.weight": positions, "token_embd.weight": range(len(tokenizer["model"]["vocab"]))}
    write(out, _tensors(folder, config["num_hidden_layers"], rows), on_share)


def _add_shape(out: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_head_count(config["num_attention_heads"])
    out.add_layer_norm_eps(config["layer_norm_eps"])
    out.add_causal_attention(False)
    out.add_token_type_count(config["type_vocab_size"])


def _add_vocabulary(out: gguf.GGUFWriter, tokenizer: dict[str, Any]) -> None:
    tokens, scores = zip(*tokenizer["model"]["vocab"], strict=True)
    unknown = tokenizer["model"]["unk_id"]
    kinds = {token["id"]: gguf.TokenType.CONTROL for token in tokenizer["added_tokens"]}
    kinds[unknown] = gguf.TokenType.UNKNOWN
    out.add_tokenizer_model("t5")  # llama.cpp's name for any unigram tokenizer
    out.add_tokenizer_pre("default")
    out.add_token_list(tokens)
    out.add_token_scores(scores)
    out.add_token_types([kinds.get(index, gguf.TokenType.NORMAL) for index in range(len(tokens))])
    out.add_add_space_prefix(True)
    out.add_remove_extra_whitespaces(True)
    for step in tokenizer["normalizer"].get("normalizers", [tokenizer["normalizer"]]):
        if step["type"] == "Precompiled":
            out.add_precompiled_charsmap(b64decode(step["precompiled_charsmap"]))
    out.add_unk_token_id(unknown)
    out.add_pad_token_id(tokens.index("<pad>"))
    out.add_bos_token_id(tokens.index("<s>"))
    out.add_eos_token_id(tokens.index("</s>"))
    out.add_add_bos_token(True)
    out.add_add_eos_token(True)


def _tensors(folder: Path, layers: int, rows: dict[str, range]) -> list[Tensor]:
    names = gguf.get_tensor_name_map(ARCH, layers)
    tensors = []
    for stored in stored_in(folder):
        if stored.key.startswith(("pooler.", "embeddings.position_ids")):  # no part of a sentence's vector
            continue
        name = names.get_name(stored.key, try_suffixes=(".weight", ".bias"))
        if name is None:
            raise ValueError(f"{stored.key} is not a tensor of BERT")
        exact = len(stored.shape) == 1 or name in ("position_embd.weight", "token_types.weight")
        tensors.append(Tensor(name, stored, Kind.F32 if exact else Kind.Q8_0, rows.get(name, range(stored.shape[0]))))
    return tensors
