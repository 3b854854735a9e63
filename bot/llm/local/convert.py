"""Writing a SmolLM2 or SmolLM3 checkpoint as a GGUF file. Only the fetching child loads this."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from bot.llm.local.gguf_writing import Kind, Stored, Tensor, stored_in, write


@dataclass(frozen=True)
class Family:
    arch: gguf.MODEL_ARCH
    splitter: str  # llama.cpp's name for the way that text is split before it is tokenised
    kind: Kind
    share: float  # of the checkpoint's size, which the result takes

    def convert(self, folder: Path, name: str, target: Path, on_share: Callable[[float], None]) -> None:
        """Read the checkpoint and tokenizer in `folder`, and write `target`."""
        config = json.loads((folder / "config.json").read_bytes())
        out = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[self.arch])
        out.add_name(name)
        out.add_file_type(gguf.LlamaFileType[f"MOSTLY_{self.kind.name}"])
        _add_shape(out, config)
        _add_vocabulary(out, folder, self.splitter)
        names = gguf.get_tensor_name_map(self.arch, config["num_hidden_layers"])
        write(out, [self._tensor(stored, names, config) for stored in stored_in(folder)], on_share)

    def _tensor(self, stored: Stored, names: gguf.TensorNameMap, config: dict[str, Any]) -> Tensor:
        name = names.get_name(stored.key, try_suffixes=(".weight",))
        if name is None:
            raise ValueError(f"{stored.key} is not a tensor of SmolLM")
        rows = np.arange(stored.shape[0])
        for projection, heads in (("q_proj", "num_attention_heads"), ("k_proj", "num_key_value_heads")):
            if projection in stored.key:  # a head's rotary pairs are stored in two halves; GGUF keeps them adjacent
                rows = rows.reshape(config[heads], 2, -1).transpose(0, 2, 1).ravel()
        kind = Kind.F32 if len(stored.shape) == 1 else Kind.Q8_0 if "embed" in stored.key else self.kind
        return Tensor(name, stored, kind, rows.tolist())


FAMILIES = {  # by a part of the repository's name
    "smollm2": Family(gguf.MODEL_ARCH.LLAMA, "smollm", Kind.Q8_0, 0.54),
    "smollm3": Family(gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe", Kind.Q4_0, 0.31),
}


def _add_shape(out: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_vocab_size(config["vocab_size"])


def _add_vocabulary(out: gguf.GGUFWriter, folder: Path, splitter: str) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | added
    tokens = sorted(ids, key=ids.get)
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre(splitter)
    out.add_token_list(tokens)
    out.add_token_types([gguf.TokenType.CONTROL if t in added else gguf.TokenType.NORMAL for t in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(out)
    out.add_add_bos_token(False)
