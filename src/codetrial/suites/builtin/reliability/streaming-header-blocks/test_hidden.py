import pytest
from solution import BlockReader


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        ("a: 1", []),
        ("a: 1\n", [{"a": "1"}]),
        ("a: 1\r", [{"a": "1"}]),
        ("ID:1\nb:2", [{"id": "1", "b": "2"}]),
        ("a:1\r\nb:2\r\rc:3\n\r\n\n", [{"a": "1", "b": "2"}, {"c": "3"}]),
        ("a:1\n\rb:2\n", [{"a": "1"}, {"b": "2"}]),
        ("\ufeffa:\ufeff\n\ufeffb:2\n", [{"a": "\ufeff", "\ufeffb": "2"}]),
        ("\ufeff\ufeffa:1\n", [{"\ufeffa": "1"}]),
        ("a:1\njunk\n b:2\n \n\n c :3:4\n", [{"a": "1\nb:2\n"}, {"c": "3:4"}]),
        (":1\n x\n", [{"": "1\nx"}]),
        ("a:1\\\r\n2\na:3\\\r4\n", [{"a": "34"}]),
        ("a:1\\\\\n\nb:2\n", [{"a": "1\\", "b": "2"}]),
        ("a:1\\\n", []),
        ("a:1\n\\\n", [{"a": "1"}]),
        ("id:1\\", [{"id": "1\\"}]),
        ("a:1\f\u2028b\n", [{"a": "1\f\u2028b"}]),
    ],
)
def test_any_cut_gives_the_same_blocks(text, expected):
    for chunks in [list(text), *([text[:cut], "", text[cut:]] for cut in range(len(text) + 1))]:
        reader = BlockReader()
        blocks = [block for chunk in chunks for block in reader.feed(chunk)]
        assert blocks + reader.close() == expected


@pytest.mark.parametrize("end", ["\n\n", "\r\r", "\r\n\r", "\n\\\n\r"])
def test_a_block_comes_as_soon_as_it_is_certain(end):
    reader = BlockReader()
    assert reader.feed("a:1" + end[:-1]) == []
    assert reader.feed(end[-1]) == [{"a": "1"}]
    assert reader.feed("\n") == reader.close() == []
