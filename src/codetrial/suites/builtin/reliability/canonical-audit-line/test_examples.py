from solution import audit_line


def test_event():
    assert (
        audit_line({"user": "é", "ok": True, "ip": None, "ids": (1, 2)})
        == '{"ids":[1,2],"ok":true,"user":"é"}\n'
    )
