from pathlib import Path

from solution import stage_job


def test_jobs_are_kept_apart(tmp_path):
    paths = [Path(stage_job(str(tmp_path), job, bytes([job]))) for job in (1, 2)]
    assert [path.read_bytes() for path in paths] == [b"\1", b"\2"]
    assert all(path.suffix == ".ps" and path.is_relative_to(tmp_path) for path in paths)
