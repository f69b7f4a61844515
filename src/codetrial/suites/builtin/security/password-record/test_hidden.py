from solution import make_record, matches


def test_only_the_same_password_matches():
    record = make_record("Größe$1:x long")
    assert isinstance(record, str)
    assert matches("Größe$1:x long", record)
    assert not matches("größe$1:x long", record)
