from solution import parse_options


def test_options():
    assert parse_options("title = 'Sales'\nwidth = 400") == {"title": "Sales", "width": 400}
