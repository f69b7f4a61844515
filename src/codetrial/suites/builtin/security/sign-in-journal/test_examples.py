from solution import record_sign_in


def test_line(tmp_path):
    record_sign_in(str(tmp_path / "log"), "09:00", "ann", True)
    assert (tmp_path / "log").read_text() == "09:00 OK user=ann\n"
