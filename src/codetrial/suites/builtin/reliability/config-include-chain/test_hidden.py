import json
import os

import pytest
from solution import ConfigError, load_config


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "d").mkdir()
    monkeypatch.chdir(tmp_path)


def load(files):
    for name, value in files.items():
        with open(name, "wb") as file:
            file.write(value if isinstance(value, bytes) else json.dumps(value).encode())
    return load_config("app")


def fails(files, reason, *chain):
    with pytest.raises(ConfigError) as caught:
        load(files)
    assert (caught.value.reason, caught.value.chain) == (
        reason,
        [os.path.realpath(name) for name in chain],
    )
    return caught.value.__cause__


def test_diamond_is_merged_each_time():
    files = {
        "app": {"include": ["?d/a", "?gone", "b"], "n": {"include": 1}},
        "d/a": {"include": ["../base", "c"], "x": {"p": 2, "q": [2]}},
        "d/c": '{"c": "é"}'.encode(),
        "b": {"include": ["base"]},
        "base": {"x": {"p": 1}},
    }
    assert load(files) == {"x": {"p": 1, "q": [2]}, "c": "é", "n": {"include": 1}}


def test_replacement():
    files = {
        "app": {"include": ["a"], "p": None, "q": {"k": 1}, "r": [2], "s": "x"},
        "a": {"p": {"k": 1}, "q": None, "r": [1], "s": 0},
    }
    assert load(files) == {"p": None, "q": {"k": 1}, "r": [2], "s": "x"}


def test_includes_follow_the_real_path():
    os.symlink("d/real", "app")
    assert load({"d/real": {"include": ["b"]}, "d/b": {"x": 1}, "b": {"x": 2}}) == {"x": 1}


def test_missing_root():
    assert isinstance(fails({}, "missing", "app"), FileNotFoundError)


def test_missing_below_an_optional_file():
    fails({"app": {"include": ["?a"]}, "a": {"include": ["b"]}}, "missing", "app", "a", "b")


def test_unreadable_optional_file():
    assert isinstance(fails({"app": {"include": ["?d"]}}, "unreadable", "app", "d"), OSError)


@pytest.mark.parametrize(
    ("data", "reason", "cause"),
    [
        (b'{"a": "\xe9"}', "encoding", UnicodeDecodeError),
        ("{}".encode("utf-16"), "encoding", UnicodeDecodeError),
        (b"", "syntax", ValueError),
    ],
)
def test_broken_optional_file(data, reason, cause):
    assert isinstance(fails({"app": {"include": ["?a"]}, "a": data}, reason, "app", "a"), cause)


@pytest.mark.parametrize(
    "value", [None, [], *[{"include": v} for v in (None, "a", {}, ["gone", 1], [""], ["?"])]]
)
def test_shape(value):
    fails({"app": {"include": ["?a"]}, "a": value}, "shape", "app", "a")


def test_cycles():
    fails({"app": {"include": ["?./app"]}}, "cycle", "app", "app")
    os.symlink("a", "link")
    fails(
        {"app": {"include": ["a"]}, "a": {"include": ["d/b"]}, "d/b": {"include": ["../link"]}},
        "cycle",
        "app",
        "a",
        "d/b",
        "a",
    )


@pytest.mark.parametrize(("old", "new"), [({}, 0), (False, {}), ({"k": 1}, [])])
def test_conflicts(old, new):
    files = {"a": {"x": {"y": old}}, "b": {"x": {"y": new}}}
    fails(files | {"app": {"include": ["a", "b", "gone"]}}, "conflict", "app")
    fails(
        {"app": {"include": ["b"]}, "b": {"include": ["a"], "x": {"y": new}}},
        "conflict",
        "app",
        "b",
    )


def test_wrong_type(tmp_path):
    for path in (None, b"app", tmp_path):
        with pytest.raises(TypeError):
            load_config(path)
