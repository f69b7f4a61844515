import pytest
from solution import TemplateError, render


def test_values():
    data = {"a": "<{{b}}>", "b": 0, "c": None}
    assert render("x{{ a }}{{b}}{{c}}}{ y", data) == "x&lt;{{b}}&gt;0}{ y"


def test_nested_loops():
    data = {"top": "T", "a": [{"x": 1, "b": [{"y": 2}, {"y": 3}]}]}
    assert render("{{ #a }}({{# b}}{{top}}{{x}}{{y}},{{/b }}){{/a}}.", data) == "(T12,T13,)."
    assert render("{{#a}}{{#a}}{{x}}{{/a}}{{/a}}", {"a": [{"a": [{"x": 1}]}]}) == "1"


def test_empty_loops_need_no_names():
    assert render("<{{#a}}{{x}}{{/a}}{{#b}}{{x}}{{/b}}>", {"a": [], "b": None}) == "<>"


@pytest.mark.parametrize(
    "template",
    ["{{x}}", "{{#x}}{{/x}}", "{{#a}}", "{{/a}}", "{{#a}}{{/b}}", "{{#a}}{{#b}}{{/a}}{{/b}}"],
)
def test_errors(template):
    with pytest.raises(TemplateError):
        render(template, {"a": [], "b": []})
