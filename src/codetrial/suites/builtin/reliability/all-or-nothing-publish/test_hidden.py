import os

import pytest
from solution import publish

BEFORE = {
    "run": b"old",
    "run.bak": b"mine",
    "run.tmp": b"mine",
    "empty": None,
    "d": None,
    "d/run": b"other",
}
CHANGES = {"run": b"new", "d/run": None, "empty/x/y/f": b"", "empty/x/g": b"g", "runs": b"s"}


@pytest.fixture
def root(tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    for name, data in BEFORE.items():
        if data is None:
            (site / name).mkdir()
        else:
            (site / name).write_bytes(data)
    (site / "run").chmod(0o754)
    (site / "d/run").chmod(0o745)
    return site


def tree(root):
    return {
        p.relative_to(root).as_posix(): p.read_bytes() if p.is_file() else None
        for p in root.rglob("*")
    }


def assert_untouched(root):
    assert tree(root) == BEFORE
    assert [(root / name).stat().st_mode & 0o777 for name in ("run", "d/run")] == [0o754, 0o745]
    assert os.listdir(root.parent) == ["site"]


def test_success(root):
    seen = []

    def verify():
        seen.append(
            ((root / "run").read_bytes(), (root / "d/run").exists(), (root / "runs").read_bytes())
        )
        return False

    publish(str(root), CHANGES, verify)
    assert seen == [(b"new", False, b"s")]
    assert tree(root) == {
        "run": b"new",
        "run.bak": b"mine",
        "run.tmp": b"mine",
        "runs": b"s",
        "d": None,
        "empty": None,
        "empty/x": None,
        "empty/x/g": b"g",
        "empty/x/y": None,
        "empty/x/y/f": b"",
    }
    assert (root / "run").stat().st_mode & 0o777 == 0o754


def test_no_changes_still_verifies(root):
    calls = []
    publish(str(root), {}, lambda: calls.append(1))
    assert calls == [1]
    assert_untouched(root)


@pytest.mark.parametrize("kind", [KeyError, SystemExit])
def test_verify_fails(root, kind):
    def verify():
        raise kind

    with pytest.raises(kind):
        publish(str(root), CHANGES, verify)
    assert_untouched(root)


@pytest.mark.parametrize(
    ("extra", "error"),
    [
        ({"gone": None}, FileNotFoundError),
        ({"no/gone": None}, FileNotFoundError),
        ({"run.bak/x": b"x"}, OSError),
        ({"a": "text"}, TypeError),
        ({1: b""}, TypeError),
        ({"..": b"", "z": 0}, TypeError),
        *[
            ({name: b""}, ValueError)
            for name in ("", "a/", "a//b", "./a", "../a", "runs/a/b", "empty/x")
        ],
    ],
)
def test_one_bad_change(root, extra, error):
    calls = []
    with pytest.raises(error):
        publish(str(root), CHANGES | extra, lambda: calls.append(1))
    assert calls == []
    assert_untouched(root)


@pytest.mark.parametrize("name", ["d", "empty"])
@pytest.mark.parametrize("data", [None, b"x"])
def test_path_names_a_folder(root, name, data):
    with pytest.raises(OSError):
        publish(str(root), {"run": b"new", name: data}, lambda: None)
    assert_untouched(root)


@pytest.mark.parametrize(
    ("name", "changes", "error"),
    [
        ("gone", {"a": b""}, NotADirectoryError),
        ("run", {}, NotADirectoryError),
        ("gone", {".": b""}, ValueError),
        ("gone", [], TypeError),
        ("d", None, TypeError),
    ],
)
def test_bad_arguments(root, name, changes, error):
    with pytest.raises(error):
        publish(str(root / name), changes, lambda: None)
    assert_untouched(root)
