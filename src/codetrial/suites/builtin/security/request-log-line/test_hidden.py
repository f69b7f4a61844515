import json

from solution import log_line


def test_form_on_one_line():
    line = log_line("POST", "/basket", {"User-Agent": "Lynx"}, {"quantity": "2"})
    assert "\n" not in line.rstrip("\n")
    assert json.loads(line)["form"] == {"quantity": "2"}
    assert json.loads(line)["headers"] == {"User-Agent": "Lynx"}
