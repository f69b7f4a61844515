from solution import summarize


def test_invalid_lines():
    assert summarize([]) == []
    assert (
        summarize(
            [
                "",
                "/a 200",
                "/a 200 1 x",
                "a 200 1",
                "/a 20 1",
                "/a 2000 1",
                "/a 200 -1",
                "/a 200 1.5",
                "/a 200 ٣",
                "/a ٢٠٠ 1",
            ]
        )
        == []
    )


def test_routes():
    lines = [" /\t200  1\n", "/a//?x=/?y 200 1", "//?q 200 1", "/a 200 1", "/a/B 200 007"]
    assert summarize(iter(lines)) == [("/", 2, 0, 1), ("/a", 2, 0, 1), ("/a/B", 1, 0, 7)]


def test_errors_and_median():
    lines = ["/a 499 100", "/a 500 9", "/a 599 20", "/a 600 30"]
    assert summarize(lines) == [("/a", 4, 2, 20)]
    assert summarize([*lines, "/a 500 1000"]) == [("/a", 5, 3, 30)]


def test_order_and_threshold():
    lines = ["/c 200 1", "/b 200 1", "/a 200 1", "/z 500 1", "/c 200 1"]
    assert [row[0] for row in summarize(lines)] == ["/z", "/c", "/a", "/b"]
    assert summarize(lines, min_requests=2) == [("/c", 2, 0, 1)]
