from solution import compact


def test_one_wide_row():
    changes = [{"op": "update", "key": "k", "fields": {f"f{i}": 1}} for i in range(150_000)]
    assert len(compact(changes)[0]["fields"]) == 150_000
