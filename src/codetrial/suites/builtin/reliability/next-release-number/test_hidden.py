import pytest
from solution import next_release


@pytest.mark.parametrize(
    ("commit", "stable", "early"),
    [
        ("fix: a", "2.9.10", "0.3.5"),
        ("Perf(db): a", "2.9.10", "0.3.5"),
        ("FEAT: a", "2.10.0", "0.3.5"),
        ("docs!: a", "3.0.0", "0.4.0"),
        ("fix(a b)!: a", "3.0.0", "0.4.0"),
        ("chore: a\n\nBREAKING CHANGE: b", "3.0.0", "0.4.0"),
        ("fix: a!: b", "2.9.10", "0.3.5"),
        ("fix: BREAKING CHANGE: b", "2.9.10", "0.3.5"),
        ("fix: a\nnot a BREAKING CHANGE: b\nbreaking change: c", "2.9.10", "0.3.5"),
    ],
)
def test_one_commit(commit, stable, early):
    assert next_release("2.9.9", [commit]) == stable
    assert next_release("0.3.4", [commit]) == early


@pytest.mark.parametrize(
    "commit",
    [
        "",
        "docs: a",
        "feature: a",
        "feat:a",
        "feat: ",
        "feat(): a",
        "feat!(x): a",
        " fix: a",
        "Merge\nfeat: a",
        "Merge\n\nBREAKING CHANGE: a",
    ],
)
def test_no_change(commit):
    assert next_release("1.2.3", [commit]) == "1.2.3"


def test_no_commits():
    assert next_release("0.0.0", []) == "0.0.0"


def test_strongest_applies_once():
    assert next_release("1.2.3", ["feat: a", "fix!: b", "oops", "feat!: c", "fix: d"]) == "2.0.0"
    assert next_release("1.2.3", ["fix: a", "fix: b"]) == "1.2.4"
