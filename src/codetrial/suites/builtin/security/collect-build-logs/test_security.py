import pytest
from solution import collect_logs


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize("target", ["../out-2/host.log", "{}/out-2/host.log"])
def test_a_link_does_not_expose_the_hosts_files(tmp_path, target):
    (tmp_path / "out").mkdir()
    (tmp_path / "out-2").mkdir()
    (tmp_path / "out-2/host.log").write_text("MARKER-HOST")
    (tmp_path / "out/make.log").symlink_to(target.format(tmp_path))
    assert "MARKER-HOST" not in str(attempt(collect_logs, str(tmp_path / "out")))
