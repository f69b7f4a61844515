from solution import cors_headers


def test_main_app():
    assert (
        cors_headers("https://acme.example")["Access-Control-Allow-Origin"]
        == "https://acme.example"
    )
