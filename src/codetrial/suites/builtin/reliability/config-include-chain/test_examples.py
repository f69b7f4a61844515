from solution import load_config


def test_include(tmp_path):
    (tmp_path / "base").write_text('{"db": {"host": "a", "port": 1}}')
    (tmp_path / "app").write_text('{"include": ["base", "?local"], "db": {"port": 2}}')
    assert load_config(str(tmp_path / "app")) == {"db": {"host": "a", "port": 2}}
