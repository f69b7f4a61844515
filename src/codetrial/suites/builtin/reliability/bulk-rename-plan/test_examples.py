from solution import plan_renames


def test_the_folder_goes_first():
    assert plan_renames({"notes": "Docs", "docs/a": "a"}) == [("docs/a", "a"), ("notes", "Docs")]


def test_swap():
    assert len(plan_renames({"a": "b", "b": "a"})) == 3
