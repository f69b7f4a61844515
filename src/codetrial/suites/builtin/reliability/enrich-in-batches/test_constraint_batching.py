import pytest
from solution import enrich


@pytest.mark.parametrize(
    ("users", "batch_size", "max_waiting", "expected"),
    [
        ("", 2, 2, []),
        ("---", 1, 1, []),
        ("bbacd", 2, 9, [(3, "ba"), (5, "cd")]),
        ("abc", 2, 9, [(2, "ab"), (3, "c")]),
        ("a-abc", 9, 3, [(3, "a"), (5, "bc")]),
        ("xaxaxb", 2, 9, [(2, "xa"), (6, "b")]),
        ("--ab-cd", 9, 3, [(5, "ab"), (7, "cd")]),
        ("abaacade", 2, 3, [(2, "ab"), (7, "cd"), (8, "e")]),
    ],
)
def test_when_and_what_it_fetches(users, batch_size, max_waiting, expected):
    taken, calls = [], []

    def records():
        for user in users:
            taken.append(user)
            yield {"user": None if user == "-" else user}

    def fetch(ids):
        calls.append((len(taken), "".join(ids)))
        return {user: user.upper() for user in ids if user != "x"}

    list(enrich(records(), fetch, batch_size, max_waiting))
    assert calls == expected
