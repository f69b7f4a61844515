"""Ratios of costs. They are averaged on a log scale, where twice and half cancel out."""

import math
from collections.abc import Sequence

from codetrial.core.results import Estimate
from codetrial.stats import intervals

_LEAST_RATIO = 3.0
_LEAST_WIDENING, _LEAST_WIDENING_AT_WORST = 6.0, 4.0
"""Outgrowing a cache, new pages and a logarithm can together make each item five times dearer."""


def geometric_mean(values: Sequence[float]) -> Estimate:
    """With its 95% interval. The values are the ratios' logarithms."""
    # `intervals.mean` would stop the interval at 0 where no value is negative.
    shift = max(values) + 1
    found = intervals.mean([each - shift for each in values])
    value, low, high = (math.exp(each + shift) for each in (found.value, found.low, found.high))
    return Estimate(value=value, low=low, high=high)


def middle(ratios: Sequence[float]) -> float:
    """The median, so that one disturbed repeat moves nothing."""
    ordered = sorted(ratios)
    return math.sqrt(ordered[len(ordered) // 2] * ordered[(len(ordered) - 1) // 2])


def power(sizes: tuple[int, int], small: float, large: float) -> float:
    """The p for which a cost that goes as n**p grows so between the two sizes."""
    return math.log(large / small) / math.log(sizes[1] / sizes[0])


def outgrows(small: Sequence[float], large: Sequence[float]) -> bool:
    """From repeated ratios of two costs, at two sizes far apart. Every repeat must agree."""
    return (
        min(large) >= _LEAST_RATIO
        and middle(large) / middle(small) >= _LEAST_WIDENING
        and min(large) / max(small) >= _LEAST_WIDENING_AT_WORST
    )
