from solution import still_affected


def test_patch_in_the_middle():
    assert still_affected(["[1.2,3)"], ["[1.9,2)"]) == ["[1.2,1.9)", "[2,3)"]
