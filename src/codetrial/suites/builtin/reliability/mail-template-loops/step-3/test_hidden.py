from solution import render


def test_false_values_shadow():
    data = {"v": 9, "a": [{"v": 0}, {"v": ""}, {"v": False}, {"v": None}, {}]}
    assert render("{{#a}}[{{v}}]{{/a}}", data) == "[0][][False][][9]"


def test_an_empty_list_shadows():
    data = {"kids": [{"n": 1, "kids": []}, {"n": 2, "kids": None}]}
    assert render("{{#kids}}{{n}}({{#kids}}{{n}}{{/kids}}){{/kids}}", data) == "1()2()"
