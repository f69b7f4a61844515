from solution import log_entries


def test_reads_no_further_than_needed():
    taken = []

    def lines():
        for line in ["INFO: a", "x", "DEBUG: b", "y", "WARN: c", "INFO: d", *["z"] * 50]:
            taken.append(line)
            yield line

    entries = log_entries(lines())
    assert taken == []
    next(entries)
    assert len(taken) <= 3
    next(entries)
    assert len(taken) <= 6
