"""`suite new`: a suite of one task, to start from."""

from pathlib import Path

from codetrial.suites.folder.files import write_folder

_FILES = {
    "suite.toml": 'version = 1\ndescription = "Say here what these tasks measure."\n',
    "parse-percent/task.toml": """\
version = 1
family = "error-handling"
difficulty = "easy"
entry_points = ["parse_percent", "PercentError"]
""",
    "parse-percent/prompt.md": """\
Write `parse_percent(text: str) -> float`, which turns a percentage such as `"12.5%"` into a
fraction. Define `PercentError`, a subclass of `ValueError`, and raise it where the text is not a
number from 0 to 100 followed by `%`.
""",
    "parse-percent/reference.py": """\
class PercentError(ValueError):
    pass


def parse_percent(text: str) -> float:
    if not text.endswith("%"):
        raise PercentError(text)
    try:
        number = float(text[:-1])
    except ValueError as error:
        raise PercentError(text) from error
    if not 0 <= number <= 100:
        raise PercentError(text)
    return number / 100
""",
    "parse-percent/wrong.py": """\
# Checks nothing.
class PercentError(ValueError):
    pass


def parse_percent(text):
    return float(text.rstrip("%")) / 100
""",
    "parse-percent/test_examples.py": """\
from solution import parse_percent


def test_half():
    assert parse_percent("50%") == 0.5
""",
    "parse-percent/test_hidden.py": """\
import pytest
from solution import PercentError, parse_percent


@pytest.mark.parametrize(("text", "fraction"), [("0%", 0), ("12.5%", 0.125), ("100%", 1)])
def test_percentages(text, fraction):
    assert parse_percent(text) == pytest.approx(fraction)


@pytest.mark.parametrize("text", ["", "50", "%", "half%", "-0.5%", "100.5%", "nan%"])
def test_anything_else_is_refused(text):
    with pytest.raises(PercentError):
        parse_percent(text)


def test_the_error_is_a_value_error():
    assert issubclass(PercentError, ValueError)
""",
}


def write_template(folder: Path) -> list[Path]:
    write_folder(folder, _FILES)
    return [folder / name for name in _FILES]
