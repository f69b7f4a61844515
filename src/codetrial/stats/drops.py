"""The share of a rate that is lost, with its 95% interval."""

import math
from collections.abc import Sequence

from codetrial.core.results import Estimate
from codetrial.stats.intervals import Z


def relative_drop(pairs: Sequence[tuple[float, float]]) -> Estimate | None:
    """1 - after / before, from one (before, after) for each task. None where before is 0.

    The delta method on the ratio's logarithm, after adding one task won and one task lost, as
    Bonett and Price do for paired proportions.
    """
    before, after = (math.fsum(pair[side] for pair in pairs) for side in (0, 1))
    if not before:
        return None
    padded = [*pairs, (1.0, 0.0), (0.0, 1.0)]
    spread = math.fsum((b / (before + 1) - a / (after + 1)) ** 2 for b, a in padded)
    factor = math.exp(Z * math.sqrt(spread))
    centre, value = (after + 1) / (before + 1), 1 - after / before
    return Estimate(
        value=value, low=min(1 - centre * factor, value), high=max(1 - centre / factor, value)
    )
