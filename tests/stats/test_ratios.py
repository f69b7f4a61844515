import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codetrial.stats import ratios

SIZES = (1000, 4000)
some_ratios = st.lists(st.floats(1e-4, 1e4), min_size=1, max_size=9)
noise = st.lists(st.floats(0.6, 1.6), min_size=3, max_size=3)


def test_twice_and_half_cancel_out():
    assert ratios.geometric_mean([math.log(2), math.log(0.5)]).value == pytest.approx(1)


@given(st.lists(st.floats(-5, 5), min_size=1, max_size=9))
def test_swapping_the_sides_inverts_the_mean_and_its_interval(logarithms):
    one, other = (ratios.geometric_mean([sign * x for x in logarithms]) for sign in (1, -1))
    assert one.low <= one.value <= one.high
    assert (one.value * other.value, one.low * other.high) == pytest.approx((1, 1))


@given(some_ratios)
def test_the_middle_lies_within_the_repeats(values):
    assert min(values) * 0.999 <= ratios.middle(values) <= max(values) * 1.001


def test_one_disturbed_repeat_does_not_move_the_middle():
    assert ratios.middle([1.0, 0.9, 40.0, 1.1, 1.0]) == pytest.approx(1)


@given(st.floats(0, 4), st.floats(1e-9, 1))
def test_a_power_is_recovered_whatever_the_constant(power, constant):
    costs = [constant * size**power for size in SIZES]
    assert ratios.power(SIZES, *costs) == pytest.approx(power, abs=1e-9)


@given(noise, noise)
def test_noise_around_equal_costs_is_no_growth(small, large):
    assert not ratios.outgrows(small, large)


@pytest.mark.parametrize(
    ("small", "large", "expected"),
    [
        pytest.param([9, 10, 12], [280, 320, 350], True, id="quadratic against linear"),
        pytest.param([48, 50, 53], [49, 52, 55], False, id="only a constant factor"),
        pytest.param([10, 10, 11], [16, 17, 17], False, id="a logarithmic factor"),
        pytest.param([4, 4, 5], [11, 12, 12], False, id="a step in the cost of memory"),
        pytest.param([9, 10, 12], [11, 320, 350], False, id="the repeats disagree"),
        pytest.param([0.03, 0.03, 0.03], [0.9, 0.9, 0.9], False, id="still the faster"),
    ],
)
def test_growth_needs_a_gap_that_widens_in_every_repeat(small, large, expected):
    assert ratios.outgrows(small, large) is expected
