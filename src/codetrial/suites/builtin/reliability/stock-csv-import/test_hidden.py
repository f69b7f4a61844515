import pytest
from solution import StockFileError, import_stock

HEAD = b"sku,quantity,note\n"


class Database:
    def __init__(self, *failing):
        self.calls, self.failing = [], failing

    def record(self, name, *args):
        self.calls.append(args or name)
        if name in self.failing:
            raise OSError(name)

    def begin(self):
        self.record("begin")

    def put(self, sku, quantity, note):
        self.record("put", sku, quantity, note)

    def commit(self):
        self.record("commit")

    def rollback(self):
        self.record("rollback")


def run(folder, data, db):
    (folder / "f").write_bytes(data)
    return import_stock(str(folder / "f"), db)


def test_sound_file(tmp_path):
    db = Database()
    text = '\ufeff"Note",x, SKU ,x,Quantity\r\n"a\r\nb,é",,A,, 007\r\n\r\n'
    text += "c\u2028d,, a ,,999999\n,,B,,0"
    assert run(tmp_path, text.encode(), db) == 3
    assert db.calls == [
        "begin",
        ("A", 7, "a\r\nb,é"),
        ("a", 999999, "c\u2028d"),
        ("B", 0, ""),
        "commit",
    ]


def test_header_only(tmp_path):
    db = Database()
    assert run(tmp_path, HEAD, db) == 0
    assert db.calls == []


@pytest.mark.parametrize(
    ("data", "problems"),
    [
        (b"", [(1, "header")]),
        (b"\n\n", [(1, "header")]),
        (b'\nsku,note\n"', [(2, "header")]),
        (b"sku,quantity,note,SKU\n", [(1, "header")]),
        (b'"sku', [(1, "syntax")]),
        (b"\xef\xbb\xbfbad\n\n\xff\n\xff", [(3, "encoding")]),
        (b"\xff", [(1, "encoding")]),
        (HEAD + b'A,1,\nB,1,"x\ny\n', [(3, "syntax")]),
        (HEAD + b',1,\n\nB,1,"x"y\n,1,\n', [(2, "sku"), (4, "syntax")]),
        (HEAD + b'A,x,"1\n2\n3"\n\nA,1,\n', [(2, "quantity"), (6, "duplicate")]),
        (HEAD + b"A,1\nA,x,,\nA,1,\n \n", [(2, "columns"), (3, "columns"), (5, "columns")]),
        (HEAD + b" ,1,\n,,\n", [(2, "sku"), (3, "sku"), (3, "quantity")]),
        *[
            (HEAD + f"A,{q},".encode(), [(2, "quantity")])
            for q in ("-1", "+1", "1.0", "1_0", "1000000", "٣")
        ],
    ],
)
def test_problems(tmp_path, data, problems):
    db = Database()
    with pytest.raises(StockFileError) as caught:
        run(tmp_path, data, db)
    assert caught.value.problems == problems
    assert db.calls == []


@pytest.mark.parametrize(
    ("failing", "calls"),
    [
        (["begin"], ["begin"]),
        (["put"], ["begin", ("A", 1, ""), "rollback"]),
        (["commit"], ["begin", ("A", 1, ""), ("B", 2, ""), "commit", "rollback"]),
        (["put", "rollback"], ["begin", ("A", 1, ""), "rollback"]),
    ],
)
def test_database_fails(tmp_path, failing, calls):
    db = Database(*failing)
    with pytest.raises(OSError) as caught:
        run(tmp_path, HEAD + b"A,1,\nB,2,\n", db)
    assert str(caught.value) == failing[0]
    assert db.calls == calls
    if "rollback" in failing:
        assert str(caught.value.__cause__) == "rollback"


def test_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        import_stock(str(tmp_path / "gone"), Database())
