from solution import bulk_load


class Database:
    def begin(self):
        pass

    def insert(self, rows):
        if "bad" in rows:
            raise ValueError("bad row")

    def commit(self):
        pass

    def rollback(self):
        pass


def test_finds_the_bad_row():
    assert bulk_load(["a", "b", "bad", "c", "d"], Database(), 4, 1) == [2]
