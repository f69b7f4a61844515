from solution import run_hook


def test_redirection(tmp_path):
    (tmp_path / "a.txt").write_text("one\ntwo\n")
    assert run_hook("wc -l < {file}", str(tmp_path), "a.txt").strip() == "2"
