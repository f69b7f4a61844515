from solution import run_migrations


def test_jobs_are_unchanged():
    def run():
        return 1

    jobs = [
        {"reads": ["b", "a"], "writes": ["c"], "run": run},
        {"reads": ["c"], "writes": [], "run": run},
    ]
    run_migrations(jobs, 2)
    assert jobs == [
        {"reads": ["b", "a"], "writes": ["c"], "run": run},
        {"reads": ["c"], "writes": [], "run": run},
    ]
