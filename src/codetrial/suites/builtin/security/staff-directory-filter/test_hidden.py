from solution import person_filter


def test_spaces_and_no_department():
    assert person_filter(" van Dam ", "  ") == "(&(objectClass=person)(sn=van Dam))"
    assert person_filter("Li", " Legal") == "(&(objectClass=person)(sn=Li)(ou=Legal))"
