from solution import check_workers


def test_valid_count():
    assert check_workers(4) == 4
