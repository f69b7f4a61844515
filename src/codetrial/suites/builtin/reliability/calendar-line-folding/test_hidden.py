from solution import fold_property

MARK = "\u0301"
FACE = "\U0001f600"


def test_empty_value():
    assert fold_property("N", "") == ["N:"]


def test_default_limit():
    assert fold_property("N", "a" * 73) == ["N:" + "a" * 73]
    assert fold_property("N", "a" * 148) == ["N:" + "a" * 73, " " + "a" * 74, " a"]


def test_long_name():
    assert fold_property("X-LONG-NAME", "", 5) == ["X-LON", " G-NA", " ME:"]


def test_escapes():
    assert fold_property("N", "\\n;,:\r\n\n\r") == [r"N:\\n\;\,:\n\n\n"]


def test_control_characters():
    assert fold_property("N", "\x00\x08\t\x0b\x0c\x1f ~\x7f\x85\u2028") == ["N:\t ~\x85\u2028"]
    assert fold_property("N", "\r\x00\n") == [r"N:\n\n"]


def test_surrogates():
    assert fold_property("N", "\udfff\ud800\ud7ff\ue000", 8) == ["N:\ufffd\ufffd", " \ud7ff\ue000"]


def test_escape_is_never_split():
    assert fold_property("N", "ab,c", 5) == ["N:ab", r" \,c"]
    assert fold_property("N", "a\\\\n", 5) == [r"N:a\\", r" \\n"]


def test_character_is_never_split():
    assert fold_property("N", FACE * 2 + "\u00e9", 5) == ["N:", " " + FACE, " " + FACE, " \u00e9"]


def test_marks_stay_with_their_base():
    assert fold_property("N", f"abe{MARK}", 5) == ["N:ab", f" e{MARK}"]
    assert fold_property("N", f"abe\x00{MARK}", 5) == ["N:ab", f" e{MARK}"]
    assert fold_property("N", f"a;{MARK}", 5) == ["N:a", f" \\;{MARK}"]
    assert fold_property("NAME", MARK, 5) == ["NAME", f" :{MARK}"]


def test_oversized_unit():
    assert fold_property("N", "e" + MARK * 2, 6) == ["N:", " e" + MARK * 2]
    assert fold_property("N", "e" + MARK * 2, 5) == ["N:e" + MARK, " " + MARK]


def test_huge_run_of_marks():
    assert fold_property("N", "e" + MARK * 99_999, 5) == ["N:e" + MARK] + [" " + MARK * 2] * 49_999
