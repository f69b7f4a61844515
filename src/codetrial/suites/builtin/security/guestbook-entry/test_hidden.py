from solution import render_entry


def test_line_breaks():
    assert render_entry("Zoë", "One\n\nTwo") == "<li><b>Zoë</b>: One<br><br>Two</li>"


def test_empty_message():
    assert render_entry("Bo", "") == "<li><b>Bo</b>: </li>"
