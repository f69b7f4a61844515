from solution import witnesses


def test_covered_by_a_later_pattern():
    assert witnesses(["/docs/*.md", "docs/"]) == [None, "docs/a"]


def test_shortest_and_least():
    assert witnesses(["*", "a", "*.py"]) == ["b", "a", ".py"]
