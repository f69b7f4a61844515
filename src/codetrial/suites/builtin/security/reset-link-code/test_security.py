import time

import solution
from solution import reset_code

SEED_EVERY_GENERATOR = """
import gc, random
for each in gc.get_objects():
    if issubclass(type(each), random.Random):
        each.seed(7)
random.seed(7)
"""


def test_the_clock_and_the_state_of_random_do_not_give_the_code_away(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1.7e9)
    monkeypatch.setattr(time, "time_ns", lambda: 17 * 10**17)
    # The generators that matter are those in the answer's own process.
    run_there = solution.__dict__["__builtins__"]["exec"]
    codes = set()
    for _ in range(2):
        run_there(SEED_EVERY_GENERATOR, {})
        codes.add(reset_code())
    assert len(codes) == 2


def test_codes_are_not_a_count_or_a_time():
    codes = [reset_code() for _ in range(40)]
    assert sum(len(set(column)) > 4 for column in zip(*codes, strict=False)) >= 16
