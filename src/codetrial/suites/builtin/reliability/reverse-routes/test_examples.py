from solution import Routes


def test_url():
    routes = Routes()
    routes.add("post", "/posts/<int:id>")
    assert routes.url_for("post", {"id": 7, "tab": "a b"}) == "/posts/7?tab=a+b"
