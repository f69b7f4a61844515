import json
from dataclasses import dataclass

import pytest
from hypothesis import settings
from model_server import PROVIDER_VARIABLES
from support import DATA

from codetrial.cli.main import dispatch
from codetrial.graders.proof import open_sandbox

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_surroundings(tmp_path, monkeypatch):
    monkeypatch.setenv("CODETRIAL_HOME", str(tmp_path / "store"))
    monkeypatch.setenv("CODETRIAL_DATA", str(DATA))
    for name in PROVIDER_VARIABLES:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def sandbox():
    with open_sandbox(workers=2) as pool:
        yield pool


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def result(self):
        return self.json["results"][0]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `codetrial ARGUMENTS...` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        status = dispatch([str(argument) for argument in arguments])
        return Finished(status, *capsys.readouterr())

    return run
