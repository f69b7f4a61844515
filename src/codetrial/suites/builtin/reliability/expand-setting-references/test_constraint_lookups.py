from solution import expand


def test_each_needed_name_once():
    settings = {
        "a": "${nope|empty|b|spare}",
        "b": "${nope|empty|=x|spare}",
        "empty": "",
        "spare": "s",
    }
    calls = []

    def lookup(name):
        calls.append(name)
        return settings.get(name)

    expand("${a}${b|spare}$${spare}${a}", lookup)
    assert sorted(calls) == ["a", "b", "empty", "nope"]
