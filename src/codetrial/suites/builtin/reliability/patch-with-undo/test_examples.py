from solution import apply_edits, apply_with_undo


def test_undo():
    new_text, undo = apply_with_undo("red hat", [(4, 7, "hut"), (0, 3, "pink")])
    assert (new_text, undo) == ("pink hut", [(0, 4, "red"), (6, 7, "a")])
    assert apply_edits(new_text, undo) == "red hat"
