from solution import merge_logs


def test_two_replicas():
    sources = {"b": [(1, "up"), (5, "sync")], "a": [(1, "up"), (3, "gc"), (2, "late")]}
    assert list(merge_logs(sources)) == [
        (1, "up", ["b", "a"]),
        (3, "gc", ["a"]),
        (3, "late", ["a"]),
        (5, "sync", ["b"]),
    ]
