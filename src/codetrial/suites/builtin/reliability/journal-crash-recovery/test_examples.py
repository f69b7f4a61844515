import zlib

from solution import recover


def record(kind, payload=b""):
    head = kind + len(payload).to_bytes(2, "big")
    check = head[0] ^ head[1] ^ head[2] ^ 0xFF
    return head + bytes([check]) + payload + zlib.crc32(payload).to_bytes(4, "big")


def test_drops_an_unfinished_transaction(tmp_path):
    done = b"JRN1" + record(b"B") + record(b"D", b"x=1") + record(b"C")
    (tmp_path / "j").write_bytes(done + record(b"B") + b"D\x00")
    assert recover(str(tmp_path / "j")) == [[b"x=1"]]
    assert (tmp_path / "j").read_bytes() == done
