"""Writing a checkpoint's tensors to a GGUF file, one at a time. Only the fetching child loads this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy the checkpoint's bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

ROWS_AT_ONCE = 4096

Kind = gguf.GGMLQuantizationType


@dataclass(frozen=True)
class Stored:
    """A tensor in a checkpoint."""

    shard: Path
    key: str
    shape: tuple[int, ...]


@dataclass(frozen=True)
class Tensor:
    """A tensor to write: these `rows` of `source`, in this order."""

    name: str
    source: Stored
    kind: Kind
    rows: Sequence[int]

    @property
    def byte_shape(self) -> tuple[int, ...]:
        return gguf.quant_shape_to_byte_shape((len(self.rows), *self.source.shape[1:]), self.kind)


def stored_in(folder: Path) -> list[Stored]:
    found: list[Stored] = []
    for shard in sorted(folder.glob("*.safetensors")):
        with safe_open(shard, "numpy") as file:
            found += [Stored(shard, key, tuple(file.get_slice(key).get_shape())) for key in file.keys()]  # noqa: SIM118
    return found


def write(out: gguf.GGUFWriter, tensors: Sequence[Tensor], on_share: Callable[[float], None]) -> None:
    """Write the file whose metadata `out` holds, and tell what share of it is done."""
    sizes = [int(np.prod(tensor.byte_shape)) for tensor in tensors]
    for tensor, size in zip(tensors, sizes, strict=True):
        out.add_tensor_info(tensor.name, tensor.byte_shape, np.dtype(np.uint8), size, tensor.kind)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_ti_data_to_file()
    for done, tensor in enumerate(tensors, 1):
        out.write_tensor_data(_bytes_of(tensor))
        on_share(sum(sizes[:done]) / sum(sizes))
    out.close()


def _bytes_of(tensor: Tensor) -> NDArray[Any]:
    with safe_open(tensor.source.shard, "numpy") as file:
        weight = file.get_tensor(tensor.source.key)
    pieces = (tensor.rows[start : start + ROWS_AT_ONCE] for start in range(0, len(tensor.rows), ROWS_AT_ONCE))
    return np.concatenate([gguf.quantize(weight[rows].astype(np.float32), tensor.kind) for rows in pieces])
