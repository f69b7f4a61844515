from solution import apply_edits


def test_two_edits():
    edits = [((1, 0), (1, 1), "total"), ((0, 1), (0, 2), " = ")]
    assert apply_edits("x=1\ny = 2\n", edits) == "x = 1\ntotal = 2\n"
