from solution import parse_env


def test_small_file():
    assert parse_env('# db\nexport HOST=db # main\nMOTD="a\\nb"\n') == {
        "HOST": "db",
        "MOTD": "a\nb",
    }
