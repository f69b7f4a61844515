"""A small project with a bug, git repositories and source distributions, for repository tasks."""

import hashlib
import os
import subprocess
from pathlib import Path
from urllib.parse import urljoin

import tomli_w
from support import ROOT, require

from codetrial.core.sources import PLAIN_FILE
from codetrial.graders.repository.runs import Event, TestRun
from codetrial.repositories.diffs import changes_between, write_patch

BUGGY = "def add(a, b):\n    return a - b\n\n\ndef double(a):\n    return 2 * a\n"
FIXED = BUGGY.replace("a - b", "a + b")
OLD_TESTS = "import calc\n\n\ndef test_double():\n    assert calc.double(2) == 4\n"
NEW_TESTS = OLD_TESTS + "\n\ndef test_add():\n    assert calc.add(2, 3) == 5\n"
CODE, TESTS = "src/calc/__init__.py", "tests/test_calc.py"
PROJECT = {
    "pyproject.toml": '[project]\nname = "calc"\nversion = "1.0"\n',
    CODE: BUGGY,
    TESTS: OLD_TESTS,
}


def as_files(texts):
    return {name: (text.encode(), PLAIN_FILE) for name, text in texts.items() if text is not None}


def patch_of(changes, base=PROJECT):
    """None deletes a file."""
    before = as_files(base)
    return write_patch(before, changes_between(before, as_files(base | changes)))


def write_tree(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def write_task(folder, *, tests=NEW_TESTS, hidden=None, **settings):
    """A repository task: make `calc.add` add."""
    lists = {"to_fix": [f"{TESTS}::test_add"], "to_keep": [f"{TESTS}::test_double"]}
    texts = {
        "task.toml": tomli_w.dumps({"kind": "repository"} | lists | settings),
        "prompt.md": "`add` subtracts.",
        "reference.patch": patch_of({CODE: FIXED}),
        "tests.patch": patch_of(hidden or {TESTS: tests}),
    }
    return write_tree(folder, texts | {f"source/{name}": text for name, text in PROJECT.items()})


def finished_run(tests):
    plain = {"rigged": False, "limit_hit": None, "last_words": "", "running": "", "seconds": 1}
    return TestRun(tests=tests, events=[Event(event="end"), Event(event="done")], **plain)


def git(folder, *arguments, date="2024-05-06T12:00:00Z", stdin=None):
    who = {"NAME": "Tester", "EMAIL": "tester@example.invalid", "DATE": date}
    variables = {f"GIT_{role}_{k}": v for role in ("AUTHOR", "COMMITTER") for k, v in who.items()}
    plain = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "-C", str(folder), *arguments]
    environment = os.environ | variables | plain
    return subprocess.run(
        command, env=environment, input=stdin, check=True, capture_output=True
    ).stdout


def commit(folder, message, texts=(), date="2024-05-06T12:00:00Z"):
    write_tree(folder, dict(texts))
    if not (folder / ".git").exists():
        git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", message, date=date)
    return git(folder, "rev-parse", "HEAD").decode().strip()


def source_distribution(file, sha256):
    """From the package index, kept beside the virtual environment."""
    import httpx2

    path = ROOT / ".venv" / "sdists" / file
    if not path.exists():
        index = os.environ.get("PIP_INDEX_URL", "https://pypi.org/simple").rstrip("/")
        page = f"{index}/{file.rpartition('-')[0].lower()}/"
        try:
            accept = {"Accept": "application/vnd.pypi.simple.v1+json"}
            listed = httpx2.get(page, headers=accept, follow_redirects=True, timeout=120).json()
            url = next(each["url"] for each in listed["files"] if each["filename"] == file)
            data = httpx2.get(urljoin(page, url), follow_redirects=True, timeout=120).content
        except httpx2.HTTPError as error:
            require(False, f"needs the package index: {error}")
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = Path(f"{path}.{os.getpid()}")
        partial.write_bytes(data)
        partial.replace(path)
    assert hashlib.sha256(path.read_bytes()).hexdigest() == sha256
    return path
