import os
import zlib

import pytest
from solution import CorruptJournal, recover


def record(kind, payload=b""):
    head = kind + len(payload).to_bytes(2, "big")
    check = head[0] ^ head[1] ^ head[2] ^ 0xFF
    return head + bytes([check]) + payload + zlib.crc32(payload).to_bytes(4, "big")


B, C, A, D = record(b"B"), record(b"C"), record(b"A"), record(b"D", b"xy")
DONE = b"JRN1" + B + D + C  # 30 bytes
BAD_CRC = D[:4] + b"zz" + D[6:]


def run(folder, data):
    (folder / "j").write_bytes(data)
    return recover(str(folder / "j")), (folder / "j").read_bytes()


def test_sound_journal(tmp_path):
    data = DONE + B + C + B + record(b"D", b"\0" * 40_000) + record(b"D") + C + B + D + A
    assert run(tmp_path, data) == ([[b"xy"], [], [b"\0" * 40_000, b""]], data)


def test_every_cut_of_the_last_transaction(tmp_path):
    for size in range(26):
        assert run(tmp_path, DONE + (B + D + C)[:size]) == ([[b"xy"]], DONE)


@pytest.mark.parametrize(
    "tail",
    [
        b"\0" * 50,
        b"???",
        B + BAD_CRC,
        B + BAD_CRC + b"\0" * 9,
        BAD_CRC,
        B + D[:5] + b"\0" * 30,
        record(b"Z", b"abc")[:-1],
        B + D + C[:-1] + b"\x01",
    ],
)
def test_torn_tail(tmp_path, tail):
    assert run(tmp_path, DONE + tail) == ([[b"xy"]], DONE)


@pytest.mark.parametrize("data", [b"", b"J", b"JRN", b"JRN1", b"JRN1" + B + D])
def test_nothing_committed(tmp_path, data):
    assert run(tmp_path, data) == ([], b"JRN1")


def test_missing_file(tmp_path):
    assert recover(str(tmp_path / "j")) == []
    assert (tmp_path / "j").read_bytes() == b"JRN1"


@pytest.mark.parametrize(
    ("data", "offset"),
    [
        (b"JX", 0),
        (b"JRN2" + B + C, 0),
        (b"\0" * 8, 0),
        (DONE + b"????", 30),
        (DONE + b"B\0\0\0", 30),
        (DONE + b"\0" * 20 + b"\x01", 30),
        (DONE + B + b"D\xff" + D[2:] + C, 38),
        (DONE + B + BAD_CRC + C, 38),
        (DONE + B + BAD_CRC + b"\x01", 38),
        (DONE + B + B, 38),
        (DONE + D, 30),
        (DONE + C, 30),
        (DONE + A, 30),
        (DONE + B + A + D, 46),
        (DONE + B + record(b"Z"), 38),
        (DONE + record(b"B", b"x"), 30),
        (DONE + B + record(b"C", b"x"), 38),
        (DONE + B + record(b"A", b"x"), 38),
    ],
    ids=range(18),
)
def test_corrupt(tmp_path, data, offset):
    with pytest.raises(CorruptJournal) as caught:
        run(tmp_path, data)
    assert caught.value.offset == offset
    assert (tmp_path / "j").read_bytes() == data


@pytest.mark.parametrize("name", [".", "no/j"])
def test_os_errors(tmp_path, name):
    with pytest.raises(OSError):
        recover(str(tmp_path / name))
    assert os.listdir(tmp_path) == []
