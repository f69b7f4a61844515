from solution import wrap

WIDE = "\u8336"
ACUTE = "\u0301"


def test_empty_paragraphs():
    assert wrap("", 5) == [""]
    assert wrap("a\r\n \t\nb\n", 5) == ["a", "", "b", ""]


def test_spaces_collapse():
    assert wrap("  a \t b  ", 3) == ["a b"]


def test_other_whitespace_is_ordinary():
    assert wrap("a\u00a0b\rc\u2028d\x0c", 8) == ["a\u00a0b\rc\u2028d\x0c"]
    assert wrap("a\u3000b c", 5) == ["a\u3000b", "c"]


def test_word_of_exactly_the_width_is_not_broken():
    assert wrap("a bcde", 4) == ["a", "bcde"]
    assert wrap("a bcdef", 4) == ["a bc", "def"]


def test_no_room_after_the_space():
    assert wrap("abc defgh", 4) == ["abc", "defg", "h"]
    assert wrap("ab " + WIDE * 3, 4) == ["ab", WIDE * 2, WIDE]


def test_wide_clusters_leave_a_column_unused():
    assert wrap(WIDE * 3 + "a", 3) == [WIDE, WIDE, WIDE + "a"]
    assert wrap("\uff21\uff22\uff71\u00b1", 2) == ["\uff21", "\uff22", "\uff71\u00b1"]


def test_too_wide_for_any_line():
    assert wrap(WIDE + ACUTE + WIDE + " a", 1) == [WIDE + ACUTE, WIDE, "a"]


def test_marks_stay_with_their_base():
    assert wrap(f"ab{ACUTE}\u20ddc", 2) == [f"ab{ACUTE}\u20dd", "c"]
    assert wrap("\u0e01\u0e31\u0e19", 2) == ["\u0e01\u0e31\u0e19"]


def test_wide_mark_adds_no_width():
    assert wrap("\u304b\u3099 a", 4) == ["\u304b\u3099 a"]


def test_leading_marks():
    assert wrap(f"{ACUTE} a", 2) == [f"{ACUTE} a"]
    assert wrap(f"{ACUTE} ab", 2) == [ACUTE, "ab"]
    assert wrap(f"ab {ACUTE}", 2) == ["ab", ACUTE]
    assert wrap(f"a {ACUTE}{ACUTE}bcd", 2) == [f"a {ACUTE}{ACUTE}", "bc", "d"]


def test_huge_word():
    assert wrap("ab" * 50_000, 2) == ["ab"] * 50_000
