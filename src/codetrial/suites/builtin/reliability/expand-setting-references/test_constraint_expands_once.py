from solution import expand


def test_doubling_chain():
    settings = {f"s{i}": f"${{s{i + 1}}}" * 2 for i in range(59)} | {"s59": ""}
    assert expand("<${s0}>", lambda name: settings.get(name)) == "<>"
