from solution import simulate


def test_failure_skips_the_deploy():
    jobs = {
        "build": {"duration": 3},
        "test": {"duration": 2, "needs": ["build"], "fails": 1},
        "deploy": {"duration": 1, "needs": ["test"]},
    }
    assert simulate(jobs, 1) == {
        "build": ("passed", 3),
        "test": ("failed", 5),
        "deploy": ("skipped", 5),
    }
