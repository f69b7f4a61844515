from solution import person_filter


def test_both_fields():
    assert person_filter("Li", "Sales") == "(&(objectClass=person)(sn=Li)(ou=Sales))"
