from solution import alert_events


def test_fires_and_resolves():
    samples = [(0, 95), (10, 96), (20, 70), (30, 40), (40, 30)]
    assert alert_events(samples, high=90, low=50, hold=10, stale=60, cooldown=0) == [
        (10, "fire"),
        (40, "resolve"),
    ]
