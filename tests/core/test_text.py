import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codetrial.core import text
from codetrial.core.errors import InputError

SOURCE = "def café():\n    return '日本'\n"


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "file").write_bytes(data)
        return tmp_path / "file"

    return save


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_every_unicode_form_gives_the_same_text(saved, encoding, mark, newline):
    data = (mark + SOURCE.replace("\n", newline)).encode(encoding)
    assert text.read_text(saved(data)) == SOURCE


def test_western_text_in_windows_1252_is_read(saved):
    assert text.read_text(saved("“Größe” – 5 €".encode("cp1252"))) == "“Größe” – 5 €"


@pytest.mark.parametrize(
    "data", ["привет".encode("cp1251"), "你好世界".encode("gbk"), "é".encode() + b" caf\xe9"]
)
def test_other_legacy_encodings_are_refused_with_the_line(saved, data):
    with pytest.raises(InputError, match=r"file:2: .*UTF-8"):
        text.read_text(saved(b"ok\n" + data))


def test_a_binary_file_is_refused(saved):
    with pytest.raises(InputError, match="binary"):
        text.read_text(saved(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"))


def test_a_file_over_the_limit_is_refused(saved):
    with pytest.raises(InputError, match="16 MB"):
        text.read_text(saved(b"x" * (text.MAX_TEXT_BYTES + 1)))


def test_a_missing_file_and_a_folder_are_named_as_such(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        text.read_text(tmp_path / "absent")
    with pytest.raises(InputError, match="folder"):
        text.read_text(tmp_path)


def test_toml_from_notepad_is_read(saved):
    assert text.read_toml(saved("a = 1\r\n".encode("utf-16"))) == {"a": 1}


@pytest.mark.parametrize("data", [b"a = 1\nb = \nc = 3\n", b'a = 1\nb = """open\n'])
def test_broken_toml_names_its_line(saved, data):
    with pytest.raises(InputError, match="file:2: not valid TOML"):
        text.read_toml(saved(data))


def test_printable_escapes_terminal_controls_and_keeps_layout():
    assert text.printable("é\x1b[2J\u202e\r\n\tb\r\ud800") == "é\\x1b[2J\\u202e\n\tb\\r\\ud800"


@settings(derandomize=True, max_examples=100)
@given(st.text(st.characters()))
def test_printable_leaves_no_control_character(string):
    kept = set(text.printable(string)) - {"\n", "\t"}
    assert not {unicodedata.category(character) for character in kept} & {"Cc", "Cs"}
