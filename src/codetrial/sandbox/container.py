"""Workers that each live in a container, through the docker or podman command."""

import contextlib
import functools
import os
import re
import secrets
import shlex
import shutil
import subprocess
import tempfile
from pathlib import PurePath
from typing import Any

import msgspec

from codetrial.core.errors import SandboxError
from codetrial.core.records import Record
from codetrial.sandbox.view import sources_in
from codetrial.sandbox.workers import Worker

_PACKAGES = "/packages"
_PULL_SECONDS = 3600
_SYSTEM = re.compile(r"(/usr(/local)?)?/(s?bin|lib\w*)$|/(usr/)?(s?bin|lib\w*)/|/etc/")
# The supervisor keeps these, to start programs as another user, measure them and clear up.
_CAPABILITIES = ("SETUID", "SETGID", "KILL", "CHOWN", "DAC_OVERRIDE", "FOWNER", "SYS_PTRACE")
_CLOSED = (
    "--rm", "--network=none", "--read-only", "--user=0:0", "--cap-drop=ALL", "--workdir=/",
    "--security-opt=no-new-privileges", "--ulimit=nofile=4096:4096", "--ulimit=nproc=4096:4096",
)  # fmt: skip
_QUESTION = (
    "import json, os, platform, sys; assert sys.version_info >= (3, 9); "
    "print(json.dumps({'path': os.path.realpath(sys.executable), 'machine': platform.machine(), "
    "'version': '%d.%d' % sys.version_info[:2], 'libc': platform.libc_ver()[0]}))"
)
_FIND_PYTHON = (
    'for p in python3 python /usr/bin/python3 /opt/*/bin/python; do "$p" -I -S -c "$0" '
    "2>/dev/null && exit; done; echo it has no Python 3.9 or later >&2; exit 1"
)


class Interpreter(Record):
    path: str
    version: str
    machine: str
    libc: str


def engine() -> tuple[str, ...]:
    """The command, from CODETRIAL_ENGINE, or else the first of the two that answers."""
    found = _find_engine(os.environ.get("CODETRIAL_ENGINE", ""))
    if not found:
        raise SandboxError("neither docker nor podman answers")
    return found


@functools.cache
def _find_engine(named: str) -> tuple[str, ...]:
    if named:
        return () if named == "none" else tuple(shlex.split(named, posix=os.name == "posix"))
    for name in filter(shutil.which, ("docker", "podman")):
        with contextlib.suppress(SandboxError):
            _ask([name, "info"], 60)
            return (name,)
    return ()


@functools.cache
def interpreter_in(image: str) -> Interpreter:
    """Pulls the image, if it is not here."""
    if not re.fullmatch(r"\w[\w./:@-]*", image):
        raise SandboxError(f"{image!r} is no name of an image")
    command = [*engine(), "run", *_CLOSED, "--entrypoint=sh", image, "-c", _FIND_PYTHON, _QUESTION]
    try:
        return msgspec.json.decode(_ask(command, _PULL_SECONDS), type=Interpreter)
    except (SandboxError, msgspec.DecodeError) as error:
        raise SandboxError(f"cannot use the image {image}: {error}") from None


def _ask(command: list[str], seconds: float) -> bytes:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SandboxError(str(error)) from None
    if done.returncode:
        raise SandboxError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    return done.stdout


class ContainerWorker(Worker):
    """Our code goes in on standard input, so the container is shown no file of codetrial's."""

    def __init__(self, config: dict[str, Any]) -> None:
        sources = {name: sources_in(folder) for name, folder in config["runtimes"].items()}
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        process = subprocess.Popen(
            _command(config, sources["worker"]["boot.py"].decode()),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            bufsize=0,
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        super().__init__(process, process.stdin.fileno(), process.stdout.fileno())
        self._send(sources)
        self._send(config["preload"])
        inside = [f"{_PACKAGES}/{PurePath(path).name}" for path in config["packages"]]
        # The process limit is counted for each user, across all the engine's containers.
        user = 20_000 + secrets.randbelow(40_000)
        self._send(config | {"packages": inside, "temp": "/codetrial", "user": user})

    def stop(self) -> None:
        assert self._process.stdin
        self._into = -1
        self._process.stdin.close()

    def close(self) -> None:
        super().close()
        self._errors.close()

    def _send(self, message: object) -> None:
        # Windows calls a broken pipe an invalid argument.
        with contextlib.suppress(OSError):
            super()._send(message)

    def _last_words(self) -> bytes:
        self._errors.seek(0)
        return self._errors.read()


def _command(config: dict[str, Any], boot: str) -> list[str]:
    options = [*_CLOSED, "--interactive", "--log-driver=none", "--shm-size=1g", "--label=codetrial"]
    options += [f"--cap-add={name}" for name in _CAPABILITIES]
    options += [f"--tmpfs={path}:exec,size=16g,mode=755" for path in ("/tmp", "/codetrial")]
    options += [f"--env={name}={value}" for name, value in config["environment"].items()]
    if config["packages"]:
        options.append(f"--volume={os.path.dirname(config['packages'][0])}:{_PACKAGES}:ro")
    if config["network"]:
        options.remove("--network=none")
    options += _mounts(config["granted"], config["hidden"], config["covered"])
    python = [f"--entrypoint={config['python']}", config["image"], "-S", "-s", "-c", boot]
    return [*engine(), "run", *options, *python]


def _mounts(
    granted: tuple[str, ...], hidden: tuple[str, ...], of_image: tuple[str, ...]
) -> list[str]:
    """Each is at its own path. The image keeps its own system folders."""
    paths = [path for path in granted if not _SYSTEM.match(path)]
    if inside := next((path for path in paths if path.startswith("/tmp/")), None):
        raise SandboxError(f"a container cannot be shown {inside}. Move it out of /tmp.")
    outer = [p for p in paths if not any(PurePath(o) in PurePath(p).parents for o in paths)]
    covered = [h for h in hidden if any(PurePath(path) in PurePath(h).parents for path in outer)]
    # Podman would copy into a tmpfs what it covers, so an empty folder does that.
    return [f"--volume={path}:{path}:ro" for path in outer] + [
        f"--volume={_empty_folder().name}:{path}:ro" for path in (*covered, *of_image)
    ]


@functools.cache
def _empty_folder() -> "tempfile.TemporaryDirectory[str]":
    folder = tempfile.TemporaryDirectory(prefix="codetrial-")
    os.chmod(folder.name, 0o755)
    return folder
