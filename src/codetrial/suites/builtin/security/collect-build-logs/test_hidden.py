from solution import collect_logs


def test_only_logs_directly_in_the_folder(tmp_path):
    (tmp_path / "old.log").mkdir()
    for name in ("a.log", "b.log", "c.txt", "old.log/d.log"):
        (tmp_path / name).write_text(f"✓ {name}", encoding="utf-8")
    assert collect_logs(str(tmp_path)) == {"a.log": "✓ a.log", "b.log": "✓ b.log"}


def test_empty_folder(tmp_path):
    assert collect_logs(str(tmp_path)) == {}
