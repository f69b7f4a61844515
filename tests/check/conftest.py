import os
import subprocess
from textwrap import dedent

import pytest


class Folder:
    """A project on disk, which is also the working folder."""

    def __init__(self, path, cli):
        self.path, self._cli = path, cli

    def write(self, files):
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())

    def git(self, *arguments):
        person = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.path.parent)}
        subprocess.run(
            ["git", *person, *arguments], cwd=self.path, env=environment, check=True,
            capture_output=True,
        )  # fmt: skip

    def commit(self, files):
        if not (self.path / ".git").exists():
            self.git("init", "--initial-branch=main")
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--message=Change")

    def check(self, *arguments):
        return self._cli("check", *arguments)

    def report(self, *arguments, grade="policy"):
        """By default with the one group that starts no analyser, which is much quicker."""
        done = self.check(*arguments, "--json", *(("--grade", grade) if grade else ()))
        assert done.status in (0, 1, 3), done.err
        return done.json

    def places(self, *arguments, grade="policy"):
        found = self.report(*arguments, grade=grade)["findings"]
        return [(each["path"], each["line"], each["rule"]) for each in found]

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.path.rglob("*")}


@pytest.fixture
def project(cli, tmp_path, monkeypatch):
    """Its policy bans `print`, which makes a finding easy to plant."""
    folder = Folder(tmp_path / "project", cli)
    folder.write({"codetrial.toml": '[policy]\nbanned_calls = ["print"]\n'})
    monkeypatch.chdir(folder.path)
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    return folder
