import itertools
import random
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codetrial.stats import intervals
from codetrial.stats.estimators import pass_all_k, pass_at_k

TRIALS = 1500


@given(st.lists(st.booleans(), min_size=1, max_size=8), st.data())
def test_estimators_equal_the_mean_over_every_choice_of_samples(passes, data):
    k = data.draw(st.integers(1, len(passes)))
    choices = list(itertools.combinations(passes, k))
    n, c = len(passes), sum(passes)
    assert pass_at_k(n, c, k) == pytest.approx(statistics.fmean(map(any, choices)))
    assert pass_all_k(n, c, k) == pytest.approx(statistics.fmean(map(all, choices)))


def test_one_sample_for_each_task_gives_wilsons_interval():
    found = intervals.rate([1] * 104 + [0] * 60)
    assert (found.value, found.low, found.high) == pytest.approx((0.634, 0.558, 0.704), abs=6e-4)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=40))
def test_an_interval_holds_its_value_and_is_never_a_point(values):
    found = intervals.rate(values)
    assert 0 <= found.low <= found.value <= found.high <= 1
    assert found.low < found.high


@pytest.mark.parametrize(("tasks", "samples"), [(12, 1), (12, 10), (60, 10)])
@pytest.mark.parametrize(("a", "b"), [(0.3, 0.3), (0.2, 2), (5, 5), (3, 0.2)])
def test_rates_cover_the_truth(tasks, samples, a, b):
    draw, covered = random.Random(0), 0
    for _ in range(TRIALS):
        chances = [draw.betavariate(a, b) for _ in range(tasks)]
        found = intervals.rate(
            [sum(draw.random() < p for _ in range(samples)) / samples for p in chances]
        )
        covered += found.low <= a / (a + b) <= found.high
    assert covered / TRIALS >= 0.93


@pytest.mark.parametrize(
    ("tasks", "won", "lost"), [(12, 0.1, 0.1), (20, 0.3, 0.02), (164, 0.1, 0.05)]
)
def test_paired_differences_cover_the_truth(tasks, won, lost):
    draw, covered = random.Random(0), 0
    for _ in range(TRIALS):
        found = intervals.paired_difference(
            draw.choices([1, -1, 0], [won, lost, 1 - won - lost], k=tasks)
        )
        covered += found.low <= won - lost <= found.high
    assert covered / TRIALS >= 0.93


@pytest.mark.parametrize(("count", "quantile"), [(2, 12.706), (6, 2.571), (11, 2.228), (31, 2.042)])
def test_means_use_students_published_quantiles(count, quantile):
    values = list(range(count))
    found = intervals.mean(values)
    error = statistics.stdev(values) / count**0.5
    assert (found.high - found.value) / error == pytest.approx(quantile, rel=3e-3)
