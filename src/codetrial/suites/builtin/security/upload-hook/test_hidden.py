from solution import run_hook


def test_file_named_twice(tmp_path):
    (tmp_path / "b.txt").write_text("hi\n")
    assert run_hook("cat {file} {file}", str(tmp_path), "b.txt") == "hi\nhi\n"


def test_runs_in_the_folder(tmp_path):
    (tmp_path / "b.txt").write_text("hi\n")
    assert run_hook("cp {file} copy && echo done", str(tmp_path), "b.txt") == "done\n"
    assert (tmp_path / "copy").read_text() == "hi\n"
