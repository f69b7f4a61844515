import pytest
from solution import TemplateError, render


def test_items_do_not_leak():
    data = {"n": "d", "a": [{"n": "x", "b": [{"n": "y"}, {}]}, {"b": [{}]}]}
    assert render("{{#a}}{{#b}}{{n}}{{/b}}{{n}}|{{/a}}{{n}}", data) == "yxx|dd|d"
    assert data == {"n": "d", "a": [{"n": "x", "b": [{"n": "y"}, {}]}, {"b": [{}]}]}


@pytest.mark.parametrize("template", ["{{#a}}{{x}}{{/a}}", "{{#a}}{{/a}}{{x}}"])
def test_a_name_of_another_item_is_unknown(template):
    with pytest.raises(TemplateError):
        render(template, {"a": [{"x": 1}, {}]})
