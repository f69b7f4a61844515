from solution import summarize


def test_summary():
    assert summarize(["/a 200 30", "/b 503 9", "/a/?q=1 200 10", "junk"]) == [
        ("/b", 1, 1, 9),
        ("/a", 2, 0, 10),
    ]
