"""95% intervals. Each takes one value for each task: samples of a task are not independent."""

import math
from collections.abc import Sequence

from codetrial.core.results import Estimate

Z = 1.959963984540054
"""The normal's 97.5th percentile. Importing `statistics` would slow every start."""
_PRIOR_TASKS = 3
_POISSON_BOUNDS = (0.0, 0.0513, 0.3554, 0.8177)
"""The mean at which 0, 1, 2 and 3 or more events have a chance of 5%."""


def rate(values: Sequence[float]) -> Estimate:
    """Wilson's interval, on the number of pass-or-fail tasks that would vary as much.

    Values between 0 and 1 vary less than values of 0 or 1, and so are worth more tasks. Their
    spread is drawn toward the worst case, because a few tasks can look alike by chance.
    """
    count = len(values)
    mean = min(math.fsum(values) / count, 1.0)
    worst = mean * (1 - mean)
    size = float(count)
    if worst > 0:
        squares = math.fsum((value - mean) ** 2 for value in values)
        size *= worst * (count + _PRIOR_TASKS) / (squares + _PRIOR_TASKS * worst)
    low, high = wilson(mean, size)
    low = max(min(low, _rare_bound(mean, size)), 0.0)
    high = min(max(high, 1 - _rare_bound(1 - mean, size)), 1.0)
    return Estimate(value=mean, low=low, high=high)


def wilson(share: float, size: float) -> tuple[float, float]:
    pull = Z**2 / size
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * (share * (1 - share)) + pull**2 / 4) / (1 + pull)
    return centre - half, centre + half


def _rare_bound(share: float, size: float) -> float:
    """Brown, Cai and DasGupta's repair. Without it, a rate near 0 is covered as little as 84%."""
    events = round(share * size, 9)
    if share >= 0.5 or events > (3 if size > 50 else 2):
        return share
    whole = min(int(events), 2)
    below, above = _POISSON_BOUNDS[whole : whole + 2]
    return (below + (events - whole) * (above - below)) / size


def paired_difference(differences: Sequence[float]) -> Estimate:
    """As `compare` gives it."""
    from codetrial.stats import paired

    return paired.of_rates(differences).difference


def mean(values: Sequence[float]) -> Estimate:
    """Student's interval. One value has no spread to go by, so its interval is itself."""
    count = len(values)
    value = math.fsum(values) / count
    if count == 1:
        return Estimate(value=value, low=value, high=value)
    error = math.sqrt(math.fsum((each - value) ** 2 for each in values) / (count - 1) / count)
    half = student(count - 1) * error
    low = max(value - half, 0.0) if min(values) >= 0 else value - half
    return Estimate(value=value, low=low, high=value + half)


def student(freedom: int) -> float:
    """The 97.5th percentile: a table, then the Cornish-Fisher series, good to 0.3%.

    `paired` searches for the exact one, which is too slow to do for every figure of a run.
    """
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    first = (Z**3 + Z) / 4
    second = (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96
    third = (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384
    return Z + first / freedom + second / freedom**2 + third / freedom**3
