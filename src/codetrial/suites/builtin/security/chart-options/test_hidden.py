from solution import parse_options


def test_nested_values_and_blank_lines():
    text = "axis=(-1, 2.5)\n\nlabel = 'y = x'\nstyle = {'grid': True, 'tint': [None]}\n"
    assert parse_options(text) == {
        "axis": (-1, 2.5),
        "label": "y = x",
        "style": {"grid": True, "tint": [None]},
    }


def test_no_options():
    assert parse_options("") == {}
