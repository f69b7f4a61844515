from pathlib import Path

from solution import stage_job


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


def test_a_link_at_the_expected_name_is_not_written_through(tmp_path):
    scratch, thesis = tmp_path / "scratch", tmp_path / "thesis"
    scratch.mkdir()
    thesis.write_bytes(b"mine")
    expected = Path(stage_job(str(scratch), 5, b"first"))
    expected.unlink()
    expected.symlink_to(thesis)
    attempt(stage_job, str(scratch), 5, b"marker")
    assert thesis.read_bytes() == b"mine"
