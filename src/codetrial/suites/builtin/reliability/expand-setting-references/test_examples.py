from solution import expand


def test_nested_and_fallback():
    settings = {"url": "${host}:${port|=80}", "host": "db"}
    assert expand("$$ ${url}", lambda name: settings.get(name)) == "$ db:80"
