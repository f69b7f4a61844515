"""The base of every record, and the content hash that names one."""

import hashlib
from typing import Any, TypeAlias, dataclass_transform

import msgspec

Tree: TypeAlias = dict[str, str]
"""Files by relative path. Every answer is one."""


class _KeywordOnly(msgspec.StructMeta):
    # msgspec inherits `frozen` but not `kw_only`.
    def __new__(cls, name, bases, namespace, **options):  # type: ignore[no-untyped-def]
        return super().__new__(cls, name, bases, namespace, **{"kw_only": True, **options})


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Record(msgspec.Struct, metaclass=_KeywordOnly, frozen=True, omit_defaults=True):
    """Frozen and keyword-only.

    Defaults are left out of the stored form, so a new field changes no existing hash. For the
    same reason, the default of a stored field must never change.
    """


encode = msgspec.json.Encoder(order="deterministic").encode


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def content_hash(value: object) -> str:
    return digest(encode(value))


def without_numpy(value: Any) -> Any:
    """Python's own numbers for NumPy's, which scripts pass without noticing."""
    if isinstance(value, list | tuple):
        return [without_numpy(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value
