import json
from pathlib import Path

import pytest
from solution import host_report

# Inputs, each with what both bash and dash print for it.
CASES = json.loads(Path(__file__).with_name("cases.json").read_text())


@pytest.mark.parametrize(("text", "printed"), CASES, ids=range(len(CASES)))
def test_same_output_as_the_shell(text, printed):
    assert host_report(text) == printed
