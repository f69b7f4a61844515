from solution import download_response


def test_response():
    assert download_response("a.csv", b"1,2") == (
        b"HTTP/1.1 200 OK\r\nContent-Length: 3\r\n"
        b'Content-Disposition: attachment; filename="a.csv"\r\n\r\n1,2'
    )
