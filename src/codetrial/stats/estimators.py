"""Unbiased estimates from n samples of one task, of which c pass."""

import math


def pass_at_k(n: int, c: int, k: int) -> float:
    """That at least one of k samples passes: 1 - C(n - c, k) / C(n, k)."""
    return 1 - math.comb(n - c, k) / math.comb(n, k)


def pass_all_k(n: int, c: int, k: int) -> float:
    """That all of k samples pass: C(c, k) / C(n, k)."""
    return math.comb(c, k) / math.comb(n, k)
