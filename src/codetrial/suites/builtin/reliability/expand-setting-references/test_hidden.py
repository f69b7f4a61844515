import pytest
from solution import expand

SETTINGS = {
    "a": "A",
    "b": "<${a}${a}>",
    "empty": "",
    "hollow": "${empty}",
    "cash": "$${a}",
    "dollar": "$",
    "": "blank",
    " a": "spaced",
    "self": "${self}",
    "p": "${q|a}",
    "q": "x${p}",
    "safe": "${a|safe}",
    "broken": "${nope}",
    "open": "${a",
}


def run(template):
    return expand(template, lambda name: SETTINGS.get(name))


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("", ""),
        ("a}|{", "a}|{"),
        ("$a $ $", "$a $ $"),
        ("$$$$ $${a} $$${a}", "$$ ${a} $A"),
        ("${b}-${b}!", "<AA>-<AA>!"),
        ("${nope|empty|hollow|b|a}", "<AA>"),
        ("${empty|nope}${nope|hollow}${nope|=}", ""),
        ("${=|a}", "A"),
        ("${nope|==$$ ${a}}", "=$$ ${a}"),
        ("${cash}${dollar}{a}", "${a}${a}"),
        ("${}${ a}", "blankspaced"),
        ("${a|self|broken}${safe}", "AA"),
        ("${nope|a}${nope|=x}", "Ax"),
    ],
)
def test_expands(template, text):
    assert run(template) == text


@pytest.mark.parametrize(
    ("template", "error"),
    [
        ("${nope}", KeyError),
        ("${nope|nada}", KeyError),
        ("${broken|a}", KeyError),
        ("${nope|a}${nope}", KeyError),
        ("${nope}${", KeyError),
        ("${", ValueError),
        ("${open}}", ValueError),
        ("${self|a}", ValueError),
        ("${p}", ValueError),
        ("${self}${nope}", ValueError),
    ],
)
def test_errors(template, error):
    with pytest.raises(error):
        run(template)
