from solution import highlight


def test_nothing_to_find():
    assert highlight("", "a") == []
    assert highlight("abc", "") == []
    assert highlight("e\u0301", "\u0301") == []
    assert highlight("ab", "abc") == []


def test_overlapping_and_touching():
    assert highlight("ababa", "aba") == [(0, 5)]
    assert highlight("abab ab", "ab") == [(0, 4), (5, 7)]


def test_indexes_after_an_expanding_character():
    assert highlight("Stra\u00dfe 12", "12") == [(7, 9)]
    assert highlight("Stra\u00dfe 12", "STRASSE") == [(0, 6)]


def test_part_of_a_character():
    assert highlight("o\ufb03ce", "ic") == [(1, 3)]
    assert highlight("a\u00dfb", "s") == [(1, 2)]


def test_query_is_folded_too():
    assert highlight("masse", "\u00df\u00c9") == [(2, 5)]


def test_marks_follow_their_base():
    assert highlight("e\u0323\u0302x", "e") == [(0, 3)]
    assert highlight("e\u0301x", "x") == [(2, 3)]
    assert highlight("\u0301a", "a") == [(1, 2)]
    assert highlight("e\u0301e", "e") == [(0, 3)]


def test_marks_of_combining_class_zero():
    assert highlight("\u0e01\u0e31\u0e19", "\u0e01\u0e19") == [(0, 3)]


def test_query_is_literal():
    assert highlight("\U0001f600a.c abc", "a.c") == [(1, 4)]
