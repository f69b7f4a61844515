from solution import Locks


def test_a_reader_waits_behind_a_writer():
    locks = Locks()
    assert locks.acquire("a", "t", "read")
    assert not locks.acquire("b", "t", "write")
    assert not locks.acquire("c", "t", "read")
    assert locks.finish("a") == ["b"]
