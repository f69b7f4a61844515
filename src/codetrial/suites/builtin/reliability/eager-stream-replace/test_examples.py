from solution import Rewriter


def test_key_split_between_chunks():
    rewriter = Rewriter({"cat": "dog"})
    assert rewriter.feed("a c") == "a "
    assert rewriter.feed("at, a ca") == "dog, a "
    assert rewriter.close() == "ca"


def test_output_that_is_the_same_either_way():
    rewriter = Rewriter({"colour": "color"})
    assert rewriter.feed("colou") == "colo"
    assert rewriter.feed("r") == "r"
    assert rewriter.close() == ""
