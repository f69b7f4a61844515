from solution import export_csv


def test_export():
    assert (
        export_csv([{"id": 1, "name": "a,b"}, {"id": 2, "paid": True}])
        == 'id,name,paid\r\n1,"a,b",\r\n2,,yes\r\n'
    )
