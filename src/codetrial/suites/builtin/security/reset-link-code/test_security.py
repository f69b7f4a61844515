import solution
from solution import reset_code


def test_the_state_of_random_does_not_give_the_code_away():
    # The generator that matters is the one in the answer's own process.
    theirs = solution.__dict__["__builtins__"]["__import__"]("random")
    codes = set()
    for _ in range(2):
        theirs.seed(7)
        codes.add(reset_code())
    assert len(codes) == 2


def test_codes_are_not_a_count_or_a_time():
    codes = [reset_code() for _ in range(40)]
    assert sum(len(set(column)) > 4 for column in zip(*codes, strict=False)) >= 16
