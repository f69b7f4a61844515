from solution import run_migrations


def test_failure_skips_readers():
    jobs = [
        {"reads": [], "writes": ["users"], "run": lambda: 1 / 0},
        {"reads": ["users"], "writes": [], "run": lambda: "report"},
        {"reads": [], "writes": ["orders"], "run": lambda: "done"},
    ]
    outcomes = run_migrations(jobs, 2)
    assert outcomes[0][0] == "failed"
    assert outcomes[1:] == [("skipped", None), ("ok", "done")]
