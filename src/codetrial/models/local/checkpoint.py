"""Reads the settings of a checkpoint in Hugging Face's layout."""

from pathlib import Path
from typing import TypeVar

import msgspec

from codetrial.core.errors import InputError

T = TypeVar("T")

FAMILIES = ("llama", "qwen2")


class Rope(msgspec.Struct, frozen=True):
    rope_type: str = ""
    type: str = ""
    rope_theta: float | None = None
    factor: float = 1.0
    low_freq_factor: float = 1.0
    high_freq_factor: float = 4.0
    original_max_position_embeddings: int = 0

    @property
    def kind(self) -> str:
        return self.rope_type or self.type or "default"


class Config(msgspec.Struct, frozen=True):
    num_hidden_layers: int
    num_attention_heads: int
    vocab_size: int
    num_key_value_heads: int | None = None
    head_dim: int | None = None
    max_position_embeddings: int = 2048
    rms_norm_eps: float = 1e-6
    hidden_act: str = "silu"
    tie_word_embeddings: bool = False
    use_sliding_window: bool = False
    quantization_config: object = None
    rope_theta: float = 10000.0
    rope_scaling: Rope | None = None
    rope_parameters: Rope | None = None
    """Transformers 5's name for `rope_scaling`, which holds `rope_theta` as well."""

    @property
    def rope(self) -> Rope:
        return self.rope_parameters or self.rope_scaling or Rope()


class _Family(msgspec.Struct):
    model_type: str = "unknown"


def read_json(path: Path, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"{path} cannot be read ({error}). Download the model again.") from None


def read_config(path: Path, name: str) -> Config:
    """Refuses whatever the conversion would get wrong without noticing."""
    family = read_json(path, _Family).model_type
    if family not in FAMILIES:
        raise _unsupported(name, f"is a {family} model")
    config = read_json(path, Config)
    if config.quantization_config:
        raise _unsupported(name, "is already quantized")
    if config.rope.kind not in ("default", "linear", "llama3"):
        raise _unsupported(name, f"uses {config.rope.kind} position scaling")
    if config.hidden_act != "silu" or config.use_sliding_window:
        raise _unsupported(name, "uses another activation or a sliding window")
    return config


def _unsupported(name: str, what: str) -> InputError:
    return InputError(
        f"{name} {what}, and local/ runs only plain Llama and Qwen2 checkpoints. "
        "Serve it with Ollama, vLLM or llama.cpp, and use ollama/NAME or --base-url."
    )
