from solution import host_report


def test_two_hosts():
    text = "# rack 1\nweb.eu:12:blue\ndb 4 a,b,c\n"
    assert host_report(text) == "web=blue; 1 [blue] 12\ndb=a;b=c; 3 [a,b,c] 12\n"
