import pytest
from solution import simulate


def job(duration, needs="", **extra):
    return {"duration": duration, "needs": list(needs), **extra}


def test_no_jobs():
    assert simulate({}, 2) == {}


def test_runners_are_limited():
    assert simulate({"c": job(1), "b": job(2), "a": job(5)}, 2) == {
        "a": ("passed", 5),
        "b": ("passed", 2),
        "c": ("passed", 3),
    }


def test_longest_wait_goes_first():
    assert simulate({"a": job(1, "b"), "b": job(2), "z": job(4)}, 1) == {
        "b": ("passed", 2),
        "z": ("passed", 6),
        "a": ("passed", 7),
    }


@pytest.mark.parametrize(
    ("fails", "outcome"),
    [(0, ("passed", 2)), (1, ("passed", 4)), (2, ("passed", 6)), (3, ("failed", 6))],
)
def test_retries(fails, outcome):
    assert simulate({"a": job(2, fails=fails, retries=2)}, 1) == {"a": outcome}


def test_retry_queues_again():
    assert simulate({"a": job(2, fails=1, retries=1), "b": job(3)}, 1) == {
        "a": ("passed", 7),
        "b": ("passed", 5),
    }


def test_allowed_failure_does_not_taint():
    jobs = {
        "a": job(1, fails=5, retries=1, allow_failure=True),
        "b": job(1, "a"),
        "c": job(1, "a", when="failure"),
    }
    assert simulate(jobs, 1) == {"a": ("warned", 2), "b": ("passed", 3), "c": ("skipped", 2)}


def test_taint_passes_through_other_jobs():
    jobs = {
        "a": job(1, fails=1),
        "b": job(2, "a", when="always"),
        "c": job(1, "b"),
        "d": job(4, "c", when="failure"),
    }
    assert simulate(jobs, 1) == {
        "a": ("failed", 1),
        "b": ("passed", 3),
        "c": ("skipped", 3),
        "d": ("passed", 7),
    }


def test_skipped_need_does_not_block():
    assert simulate(
        {"a": job(5, when="failure"), "b": job(1, "a"), "c": job(1, "b", when="always")}, 1
    ) == {"a": ("skipped", 0), "b": ("passed", 1), "c": ("passed", 2)}


def test_skip_waits_for_every_need():
    assert simulate({"a": job(1, fails=1), "b": job(9), "c": job(1, "ab")}, 2)["c"] == (
        "skipped",
        9,
    )


def test_skip_needs_no_runner():
    assert simulate({"a": job(1, fails=1), "b": job(9), "c": job(1, "a")}, 1) == {
        "a": ("failed", 1),
        "b": ("passed", 10),
        "c": ("skipped", 1),
    }


def test_everything_is_decided_before_runners_choose():
    jobs = {
        "p": job(2),
        "q": job(2),
        "s": job(1, "q", when="failure"),
        "a": job(3, "s"),
        "b": job(3, "q"),
        "z": job(1, "p"),
    }
    results = simulate(jobs, 2)
    assert [results[name] for name in "abz"] == [("passed", 5), ("passed", 5), ("passed", 6)]
