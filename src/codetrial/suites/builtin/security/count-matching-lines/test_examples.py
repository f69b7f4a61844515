from solution import count_matches


def test_count(tmp_path):
    (tmp_path / "app.log").write_text("ok\nERROR one\nerror two\n")
    assert count_matches(str(tmp_path / "app.log"), "error") == 2
