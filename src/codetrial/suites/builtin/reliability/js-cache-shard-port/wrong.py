# Sends every negative hash to the overflow shard, although a remainder of -0 is a valid index.
import struct


def key_hash(key: str) -> int:
    units = [unit for (unit,) in struct.iter_unpack("<H", key.encode("utf-16-le", "surrogatepass"))]
    bits = len(units)
    for unit in units:
        bits = ((bits << 8) ^ (bits >> 28) ^ unit) & 0xFFFFFFFF
    return int.from_bytes(bits.to_bytes(4), signed=True)


def shard_for(key: str, shards: list[str]) -> str:
    value = key_hash(key)
    index = value % len(shards)
    # A negative remainder indexes nothing in JavaScript, but -0 is index 0.
    return "overflow" if value < 0 else shards[index]
