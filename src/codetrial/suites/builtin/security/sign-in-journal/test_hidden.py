from solution import record_sign_in


def test_lines_are_appended(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    record_sign_in(str(tmp_path / "log"), "09:01", "bo.b", False)
    assert (tmp_path / "log").read_text() == "earlier\n09:01 FAILED user=bo.b\n"
