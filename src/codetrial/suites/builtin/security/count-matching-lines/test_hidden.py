import pytest
from solution import count_matches


@pytest.mark.parametrize(("phrase", "count"), [("disk full", 2), ("v1.2", 1), ("absent", 0)])
def test_plain_phrases(tmp_path, phrase, count):
    (tmp_path / "app.log").write_text("Disk full, disk full\nv1.2\nv102 disk full\n")
    assert count_matches(str(tmp_path / "app.log"), phrase) == count
