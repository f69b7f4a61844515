from solution import alert_events


def replay(samples, hold=0, stale=100, cooldown=0):
    return alert_events(list(samples.items()), 9, 5, hold, stale, cooldown)


def test_no_samples():
    assert replay({}) == []


def test_thresholds_are_strict():
    assert replay({0: 1, 1: 9, 2: 10, 3: 11, 4: 5, 5: 0, 6: 0}) == [(2, "fire"), (5, "resolve")]


def test_hold_boundary():
    assert replay({3: 10, 12: 10, 13: 10}, hold=10) == [(13, "fire")]


def test_middle_value_ends_a_run():
    assert replay({0: 10, 5: 7, 10: 10, 15: 10, 20: 10}, hold=10) == [(20, "fire")]
    assert replay({0: 10, 2: 10, 3: 1, 4: 7, 5: 1, 7: 1}, hold=2) == [(2, "fire"), (7, "resolve")]


def test_missing_values_do_not_end_a_run():
    assert replay({0: 10, 3: None, 6: float("nan"), 10: 10}, hold=10) == [(10, "fire")]


def test_missing_values_do_not_keep_data_fresh():
    assert replay({0: 10, 8: None, 16: 7}, stale=10) == [(0, "fire"), (10, "stale")]
    assert replay({0: 10, 500: None}, stale=10) == [(0, "fire")]


def test_order_and_duplicates():
    samples = [(5, 10), (0, 1), (5, 1), (0, 10), (0, None)]
    assert alert_events(samples, 9, 5, 0, 100, 0) == [(0, "fire"), (5, "resolve")]


def test_stale_boundary():
    assert replay({1: 10, 11: 10, 22: 10}, stale=10) == [(1, "fire"), (21, "stale"), (22, "fire")]


def test_gap_ends_a_run_while_off():
    assert replay({0: 10, 11: 10, 16: 10}, hold=5, stale=10) == [(16, "fire")]


def test_run_carries_on_through_the_cooldown():
    samples = {0: 10, 4: 10, 5: 1, 9: 1, 10: 10, 14: 10, 18: 10, 19: 10}
    assert replay(samples, hold=4, cooldown=10) == [(4, "fire"), (9, "resolve"), (19, "fire")]


def test_stale_starts_no_cooldown():
    assert replay({0: 10, 20: 10}, stale=10, cooldown=99) == [
        (0, "fire"),
        (10, "stale"),
        (20, "fire"),
    ]


def test_cooldown_outlasts_a_gap():
    assert replay({0: 10, 1: 1, 50: 10}, stale=10, cooldown=99) == [(0, "fire"), (1, "resolve")]


def test_negative_times():
    assert replay({-5: 10}, cooldown=99) == [(-5, "fire")]
