import pytest
from solution import ProvisionError, provision


def step(log, name, needs="", fails=None, sticks=False):
    def create(*args):
        log.append("+" + name + "".join(args))
        if fails:
            raise fails
        return name.upper()

    def destroy(result):
        log.append("-" + result)
        if sticks:
            raise OSError(name)

    return {"name": name, "create": create, "destroy": destroy, "needs": list(needs)}


def failure(steps):
    with pytest.raises(ProvisionError) as caught:
        provision(steps)
    return caught.value


def test_success():
    log = []
    assert provision([]) == {}
    assert provision([step(log, "a"), step(log, "b"), step(log, "c", "ba")]) == {
        "a": "A",
        "b": "B",
        "c": "C",
    }
    assert log == ["+a", "+b", "+cBA"]


def test_clean_rollback():
    log = []
    error = failure(
        [
            step(log, "a"),
            {"name": "x", "create": lambda a: 1, "needs": ["a"]},
            step(log, "b"),
            step(log, "c", "a", KeyError()),
            step(log, "d"),
        ]
    )
    assert log == ["+a", "+b", "+cA", "-B", "-A"]
    assert (error.step, error.left, error.destroy_errors) == ("c", [], {})
    assert isinstance(error.__cause__, KeyError)


def test_none_result_is_destroyed():
    log = []
    failure(
        [
            {"name": "a", "create": lambda: None, "destroy": log.append},
            step([], "b", fails=OSError()),
        ]
    )
    assert log == [None]


def test_left_steps_keep_their_needs():
    log = []
    steps = [
        step(log, "z"),
        step(log, "e", sticks=True),
        step(log, "f"),
        step(log, "b", "z"),
        step(log, "c", "b", sticks=True),
        step(log, "d", "c", sticks=True),
        step(log, "g", "f", KeyError()),
    ]
    del steps[3]["destroy"]
    error = failure(steps)
    assert log[7:] == ["-D", "-F", "-E"]
    assert error.left == ["z", "e", "b", "c", "d"]
    assert {name: str(e) for name, e in error.destroy_errors.items()} == {"d": "d", "e": "e"}
    assert isinstance(error.__cause__, KeyError)


def test_exit_rolls_back():
    log = []
    with pytest.raises(SystemExit):
        provision(
            [step(log, "a"), step(log, "b", sticks=True), step(log, "c", fails=SystemExit(3))]
        )
    assert log == ["+a", "+b", "+c", "-B", "-A"]


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"name": 1}, TypeError),
        ({"create": None}, TypeError),
        ({"destroy": None}, TypeError),
        ({"needs": None}, TypeError),
        ({"needs": "a"}, TypeError),
        ({"name": "a", "needs": ["q", 1]}, TypeError),
        ({"name": "a"}, ValueError),
        ({"needs": ["b"]}, ValueError),
        ({"needs": ["a", "c"]}, ValueError),
    ],
)
def test_bad_plan_runs_nothing(change, error):
    log = []
    with pytest.raises(error):
        provision([step(log, "a"), step(log, "b") | change, step(log, "c")])
    assert log == []


@pytest.mark.parametrize("steps", [None, (), [None], [{"name": "a"}], [{"create": lambda: 1}]])
def test_wrong_shape(steps):
    with pytest.raises(TypeError):
        provision(steps)


def test_first_faulty_step_decides():
    with pytest.raises(ValueError):
        provision([step([], "a", "q"), None])
