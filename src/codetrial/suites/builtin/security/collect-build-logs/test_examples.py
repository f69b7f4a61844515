from solution import collect_logs


def test_one_log(tmp_path):
    (tmp_path / "make.log").write_text("done")
    assert collect_logs(str(tmp_path)) == {"make.log": "done"}
