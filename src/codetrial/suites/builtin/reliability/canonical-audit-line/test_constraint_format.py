import pytest
from solution import audit_line


def test_order_and_spacing():
    event = {"b": [1, {"y": 1, "x": 2}], "a!": 1, "a": "x y", "B": 0, "a\n": 2}
    assert audit_line(event) == '{"B":0,"a":"x y","a\\n":2,"a!":1,"b":[1,{"x":2,"y":1}]}\n'


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ('"\\\n', r"\"\\\n"),
        ("\0\t\r\x1f", r"\u0000\u0009\u000d\u001f"),
        ("\x7f\u2028\u2029", r"\u007f\u2028\u2029"),
        (" /~\x80é\u2027\u202a😀", " /~\x80é\u2027\u202a😀"),
    ],
    ids=range(4),
)
def test_escapes(text, written):
    assert audit_line({text: text}) == f'{{"{written}":"{written}"}}\n'
