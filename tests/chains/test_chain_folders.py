import datetime

import pytest
from chains.samples import CHAIN
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from codetrial.core.checks.calls import Call
from codetrial.core.checks.stdio import Stdio, StdioTest
from codetrial.core.text import read_toml
from codetrial.suites.chains import Chain, Link
from codetrial.suites.folder.chains import ChainSettings, read_chain, write_task


def read(folder):
    return read_chain(folder, read_toml(folder / "task.toml"))


@settings(max_examples=25)
@given(st.recursive(st.text() | st.binary() | st.integers(), st.lists, max_leaves=4))
def test_what_is_written_is_read_back(tmp_path_factory, value):
    calls = (Call(arguments=repr(value), returns=repr(value), take=2), Call(raises="KeyError"))
    chain = replace(CHAIN, links=(replace(CHAIN.links[0], calls=calls),), setup="import math\n")
    about = ChainSettings(date=datetime.date(2024, 2, 29), source="a.py", packages=("six",))
    folder = tmp_path_factory.mktemp("chain")
    write_task(folder, about, chain)
    assert read(folder) == (about, chain)


def test_a_written_suite_verifies(cli, tmp_path):
    program = Stdio(tests=(StdioTest(input="4\n", outputs=("8\n",)),))
    main = "def main():\n    print(double(int(input())))\n"
    last = Link(name="main", statement="", reference=main, depends_on=("double",), program=program)
    write_task(tmp_path / "s" / "functions", ChainSettings(), CHAIN)
    write_task(tmp_path / "s" / "program", ChainSettings(), Chain(links=(CHAIN.links[0], last)))
    finished = cli("suite", "verify", "s", "--json")
    assert finished.status == 0, finished.out
    assert (finished.json["reference_passes"], finished.json["noop_fails"]) == (2, 2)


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("step-3/step.toml", '"shift"', '"shft"', "both depends on shft, which no earlier step"),
        ("step-1/step.toml", "[[calls]]", "[[examples]]", "no test that the prompt does not show"),
        ("step-1/step.toml", '"707"', '"1) + (2"', "whose arguments are not Python"),
        ("step-1/step.toml", '"1414"', '"<object>"', "is not a Python expression"),
        ("step-1/step.toml", 'returns = "1414"', "", "needs one of `returns` and `raises`"),
        ("step-1/step.toml", "returns", "return", "step.toml: Object contains unknown field"),
        ("step-2/step.toml", '"shift"', '"double"', "double is defined twice"),
        ("step-2/reference.py", "def", "deff", "reference.py:1: not valid Python"),
    ],
)
def test_a_mistake_in_a_folder_is_named(cli, tmp_path, file, old, new, said):
    write_task(tmp_path / "t", ChainSettings(), CHAIN)
    path = tmp_path / "t" / file
    path.write_text(path.read_text().replace(old, new))
    finished = cli("suite", "export", "t")
    assert (finished.status, said in finished.err) == (2, True), finished.err
