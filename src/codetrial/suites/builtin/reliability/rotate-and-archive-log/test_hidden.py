import gzip

import pytest
from solution import ArchiveError, archive_log

DATA = b"one\r\n\xff"
PACKED = gzip.compress(DATA, mtime=0)


@pytest.fixture
def log(tmp_path):
    (tmp_path / "a.log").write_bytes(DATA)
    return tmp_path / "a.log"


def contents(log):
    return {p.name: p.read_bytes() if p.is_file() else None for p in log.parent.iterdir()}


def add(log, *names):
    for name in names:
        (log.parent / name).touch()


def failure(log, compress):
    with pytest.raises(ArchiveError) as caught:
        archive_log(str(log), 1, compress)
    return caught.value


def test_first_archive_by_bare_name(log, monkeypatch):
    monkeypatch.chdir(log.parent)
    assert archive_log("a.log", 3, lambda data: PACKED) == []
    assert contents(log) == {"a.log": b"", "a.log.1.gz": PACKED}


def test_numbers_and_strangers(log):
    others = [
        "a.log.0.gz",
        "a.log.011.gz",
        "a.log.1\u0663.gz",
        "axlog.50.gz",
        "a.log.50.gz.tmp",
        "ba.log.50.gz",
        "a.log.11.gz.tmp",
    ]
    add(log, "a.log.2.gz", "a.log.9.gz", "a.log.10.gz", *others)
    assert archive_log(str(log), 2, lambda data: PACKED) == ["a.log.2.gz", "a.log.9.gz"]
    assert contents(log) == dict.fromkeys(["a.log", "a.log.10.gz", *others], b"") | {
        "a.log.11.gz": PACKED
    }


def test_keeps_what_was_appended(log):
    with log.open("ab", buffering=0) as application:

        def compress(data):
            application.write(b"two")
            return gzip.compress(data, mtime=0)

        archive_log(str(log), 1, compress)
        application.write(b"three")
    assert contents(log) == {"a.log": b"twothree", "a.log.1.gz": PACKED}


@pytest.mark.parametrize("extra", [[], ["a.log"]])
def test_nothing_to_archive(log, extra):
    log.unlink()
    names = ["a.log.1.gz", "a.log.2.gz", *extra]
    add(log, *names)
    assert archive_log(str(log), 1, lambda data: 1 / 0) == []
    assert contents(log) == dict.fromkeys(names, b"")


def test_unreadable(log):
    log.unlink()
    log.mkdir()
    error = failure(log, lambda data: PACKED)
    assert (error.reason, error.name) == ("read", "a.log")
    assert isinstance(error.__cause__, OSError)


def test_compress_fails(log):
    error = failure(log, lambda data: 1 / 0)
    assert (error.reason, error.name, contents(log)) == ("compress", "a.log", {"a.log": DATA})
    assert isinstance(error.__cause__, ZeroDivisionError)


@pytest.mark.parametrize(
    "result",
    [
        None,
        bytearray(PACKED),
        b"",
        DATA,
        PACKED[:-3],
        PACKED[:10] + b"\xff" * 20,
        gzip.compress(b"one"),
    ],
    ids=range(7),
)
def test_bad_result(log, result):
    add(log, "a.log.1.gz")
    error = failure(log, lambda data: result)
    assert (error.reason, error.name, contents(log)) == (
        "verify",
        "a.log",
        {"a.log": DATA, "a.log.1.gz": b""},
    )


@pytest.mark.parametrize("after", [{}, {"a.log": b"one"}, {"a.log": b"a longer new text"}])
def test_changed(log, after):
    def compress(data):
        log.unlink()
        if after:
            log.write_bytes(after["a.log"])
        return PACKED

    error = failure(log, compress)
    assert (error.reason, error.name, contents(log)) == ("changed", "a.log", after)


def test_prune_carries_on(log):
    add(log, "a.log.1.gz", "a.log.3.gz")
    for name in ("a.log.2.gz", "a.log.10.gz"):
        (log.parent / name).mkdir()
    error = failure(log, lambda data: PACKED)
    assert (error.reason, error.name) == ("prune", "a.log.2.gz")
    assert isinstance(error.__cause__, OSError)
    assert contents(log) == {
        "a.log": b"",
        "a.log.2.gz": None,
        "a.log.10.gz": None,
        "a.log.11.gz": PACKED,
    }


@pytest.mark.parametrize(
    ("keep", "error"), [(True, TypeError), (1.0, TypeError), (None, TypeError), (0, ValueError)]
)
def test_bad_keep(log, keep, error):
    with pytest.raises(error):
        archive_log(str(log), keep, lambda data: PACKED)
    assert contents(log) == {"a.log": DATA}
