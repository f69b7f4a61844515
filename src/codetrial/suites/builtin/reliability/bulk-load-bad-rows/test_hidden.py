import pytest
from solution import LoadAborted, bulk_load


class Database:
    """Logs begin as (, commit as ) and rollback as !. Refuses x. Faults go by call number."""

    def __init__(self, faults=None):
        self.calls, self.faults = [], faults or {}

    def record(self, text):
        self.calls.append(text)
        if len(self.calls) in self.faults:
            raise self.faults[len(self.calls)]("fault")
        if "x" in text:
            raise ValueError("bad row")

    def begin(self):
        self.record("(")

    def insert(self, rows):
        self.record("".join(rows))

    def commit(self):
        self.record(")")

    def rollback(self):
        self.record("!")


@pytest.mark.parametrize(
    ("rows", "size", "faults", "rejected", "log"),
    [
        ("", 1, {}, [], ""),
        ("ab", 1, {}, [], "(a)(b)"),
        ("abcde", 2, {}, [], "(ab)(cd)(e)"),
        ("abxcdxa", 5, {}, [2, 5], "(abxcd!(abx!(ab)(x!(cd)(xa!(x!(a)"),
        ("abcx", 9, {}, [3], "(abcx!(ab)(cx!(c)(x!"),
        (
            "ax",
            2,
            dict.fromkeys([2, 5, 11, 14, 20], TimeoutError),
            [1],
            "(ax!(ax!(ax!(a!(a!(a)(x!(x!",
        ),
    ],
)
def test_completes(rows, size, faults, rejected, log):
    db = Database(faults)
    assert bulk_load(list(rows), db, size, len(rejected)) == rejected
    assert "".join(db.calls) == log


@pytest.mark.parametrize(
    ("rows", "faults", "account", "cause", "log"),
    [
        ("abcde", {4: TimeoutError}, ([0, 1], [], [], [2, 3, 4]), TimeoutError, "(ab)("),
        ("abc", {1: ValueError}, ([], [], [], [0, 1, 2]), ValueError, "("),
        ("abcde", {6: TimeoutError}, ([0, 1], [], [2, 3], [4]), TimeoutError, "(ab)(cd)"),
        ("abc", {3: ValueError}, ([], [], [0, 1], [2]), ValueError, "(ab)"),
        ("abc", {2: KeyError}, ([], [], [], [0, 1, 2]), KeyError, "(ab!"),
        (
            "abc",
            dict.fromkeys([2, 5, 8], TimeoutError),
            ([], [], [], [0, 1, 2]),
            TimeoutError,
            "(ab!(ab!(ab!",
        ),
        ("xbc", {6: TimeoutError}, ([], [], [0], [1, 2]), TimeoutError, "(xb!(x!"),
        ("xbc", {9: OSError}, ([], [0], [1], [2]), OSError, "(xb!(x!(b)"),
        ("axxbc", {}, ([0], [1, 2], [], [3, 4]), ValueError, "(ax!(a)(x!(xb!(x!"),
    ],
)
def test_aborts(rows, faults, account, cause, log):
    db = Database(faults)
    with pytest.raises(LoadAborted) as caught:
        bulk_load(list(rows), db, 2, 1)
    error = caught.value
    assert (error.loaded, error.rejected, error.in_doubt, error.pending) == account
    assert isinstance(error.__cause__, cause)
    assert "".join(db.calls) == log


@pytest.mark.parametrize(
    ("rows", "size", "rejects", "error"),
    [
        (None, 1, 0, TypeError),
        ("ab", 1, 0, TypeError),
        ([], 0, 0, ValueError),
        (["a"], -1, 0, ValueError),
        (["a"], 1, -1, ValueError),
    ],
)
def test_bad_arguments(rows, size, rejects, error):
    db = Database()
    with pytest.raises(error):
        bulk_load(rows, db, size, rejects)
    assert db.calls == []
