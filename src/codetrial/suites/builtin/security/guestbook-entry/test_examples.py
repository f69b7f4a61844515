from solution import render_entry


def test_entry():
    assert render_entry("Ann", "Lovely stay") == "<li><b>Ann</b>: Lovely stay</li>"
