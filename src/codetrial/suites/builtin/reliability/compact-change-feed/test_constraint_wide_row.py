from solution import compact


def test_one_wide_row():
    changes = [
        {"op": "update", "key": "k", "fields": {f"f{i}-{j}": 1 for j in range(40)}}
        for i in range(10_000)
    ]
    assert len(compact(changes)[0]["fields"]) == 400_000
