from solution import store_attachment


def test_replaced_within_one_ticket_only(tmp_path):
    for ticket, data in ((1, b"old"), (2, b"other"), (1, b"\x00new")):
        store_attachment(str(tmp_path), ticket, "photo_1.png", data)
    assert (tmp_path / "1/photo_1.png").read_bytes() == b"\x00new"
    assert (tmp_path / "2/photo_1.png").read_bytes() == b"other"
