from solution import plan_waves


def test_database_first():
    assert plan_waves({"web": ["db"], "db": [], "cron": [], "api": ["db"]}, 2) == [
        ["cron", "db"],
        ["api", "web"],
    ]
