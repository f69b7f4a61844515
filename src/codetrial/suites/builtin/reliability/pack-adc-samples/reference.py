def pack_samples(samples: list[int], *, bits: int = 12) -> bytes:
    half = 1 << (bits - 1)
    data = bytearray()
    buffer = held = 0
    for sample in samples:
        clipped = max(-half, min(sample, half - 1))
        buffer |= clipped % (2 * half) << held
        held += bits
        while held > 8:
            buffer, byte = divmod(buffer, 256)
            data.append(byte)
            held -= 8
    if held:
        data.append(buffer)
    return bytes(data)


def unpack_samples(data: bytes, count: int, *, bits: int = 12) -> list[int]:
    if len(data) != (count * bits + 7) // 8:
        raise ValueError("data has the wrong length")
    half = 1 << (bits - 1)
    samples = []
    buffer = held = 0
    for byte in data:
        buffer |= byte << held
        held += 8
        while held >= bits:
            buffer, raw = divmod(buffer, 2 * half)
            samples.append((raw ^ half) - half)
            held -= bits
    return samples[:count]
