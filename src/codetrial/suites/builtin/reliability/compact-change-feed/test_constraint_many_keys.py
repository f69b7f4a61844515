from solution import compact


def test_different_keys():
    changes = [{"op": "delete", "key": f"k{i}"} for i in range(60_000)]
    assert len(compact(changes)) == 60_000
