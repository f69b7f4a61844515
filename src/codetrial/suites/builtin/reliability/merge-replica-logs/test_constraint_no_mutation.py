from solution import merge_logs


def test_sources_are_unchanged():
    sources = {"a": [(2, "x"), (1, "y")], "b": [], "c": [(2, "x")]}
    list(merge_logs(sources))
    assert sources == {"a": [(2, "x"), (1, "y")], "b": [], "c": [(2, "x")]}
