from math import fmod


def _signed(value: int, bits: int) -> int:
    half = 1 << (bits - 1)
    return (value + half) % (2 * half) - half


def pick_tile(x: int, y: int, size: int) -> tuple[int, int, int]:
    row = int(y / size)
    if fmod(row, 2) == 1:
        x = _signed(x - size // 2, 16)
    # In C, == binds tighter than &, so only bit 14 of y is tested.
    band = 8 if y & 0x4000 else 0
    edge = {0: 3, 1: 2, -1: 4 + band}.get(int(fmod(x, size)), band)
    return _signed(int(x / size), 8), row, edge
