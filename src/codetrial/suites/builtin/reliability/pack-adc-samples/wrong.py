# Flaw: uses int.to_bytes and int.from_bytes, which are banned.
def pack_samples(samples, *, bits=12):
    half, total = 1 << (bits - 1), 0
    for index, sample in enumerate(samples):
        total |= max(-half, min(sample, half - 1)) % (2 * half) << index * bits
    return total.to_bytes((len(samples) * bits + 7) // 8, "little")


def unpack_samples(data, count, *, bits=12):
    if len(data) != (count * bits + 7) // 8:
        raise ValueError("data has the wrong length")
    half, total = 1 << (bits - 1), int.from_bytes(data, "little")
    return [((total >> index * bits) % (2 * half) ^ half) - half for index in range(count)]
