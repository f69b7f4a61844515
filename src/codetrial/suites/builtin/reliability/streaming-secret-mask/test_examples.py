from solution import Masker


def test_a_secret_cut_in_two():
    masker = Masker(["hunter2"])
    assert masker.feed("key=hun") == "key="
    assert masker.feed("ter2 h") == "*** "
    assert masker.close() == "h"
