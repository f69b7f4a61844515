import textwrap

import pytest

from codetrial.core.checks import Pytest
from codetrial.core.limits import Limits
from codetrial.graders.checking import Trial

REFERENCE = {"solution.py": "def solve(*_): return 5"}


@pytest.fixture
def examine(sandbox):
    """Runs a pytest file on an answer."""

    def run(answer, tests, *, shared=False, files=None, box=sandbox):
        source = "import pytest, solution\nfrom solution import *\n" + textwrap.dedent(tests)
        check = Pytest(
            files={"test_it.py": source, **(files or {})},
            tests=("test_it.py",),
            shared_process=shared,
        )
        tree = {"solution.py": textwrap.dedent(answer)}
        return Trial(
            sandbox=box, tree=tree, main_file="solution.py", limits=Limits(), reference=REFERENCE
        ).run(check)

    return run
