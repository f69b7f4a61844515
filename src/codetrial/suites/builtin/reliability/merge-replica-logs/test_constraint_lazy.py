from solution import merge_logs


def test_one_record_ahead():
    taken = {"a": [], "b": []}

    def source(name, times):
        for time in times:
            taken[name].append(time)
            yield time, f"{name}{len(taken[name])}"

    events = merge_logs(
        {
            "a": source("a", [1, 1, 4, 4, 4, *range(6, 60)]),
            "b": source("b", [2, 4, 5, 5, *range(9, 60)]),
        }
    )
    assert taken == {"a": [], "b": []}
    for _ in range(12):
        now = next(events)[0]
        for times in taken.values():
            assert sum(time > now for time in times) <= 1
