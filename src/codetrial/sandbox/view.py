"""What a program in the sandbox can read: the toolchain, and nothing of the user's or ours."""

import functools
import glob
import importlib.util
import itertools
import os
import sys
from collections.abc import Iterable
from pathlib import Path

import msgspec

from codetrial.core.folders import cache_folder, data_folder, store_folder
from codetrial.core.records import Record
from codetrial.sandbox.jobs import Grant
from codetrial.sandbox.launching import WORKER, own_python

_SYSTEM = (
    "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share/zoneinfo", "/bin", "/lib",
    "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/mime.types", "/nix/store",
)  # fmt: skip
_FOR_NETWORK = (
    "/etc/hosts", "/etc/resolv.conf", "/etc/nsswitch.conf", "/etc/services", "/etc/ssl/certs",
    "/etc/ssl/cert.pem", "/etc/ssl/openssl.cnf", "/etc/pki/tls/certs", "/etc/pki/tls/cert.pem",
    "/etc/pki/ca-trust", "/etc/ca-certificates", "/usr/share/ca-certificates",
    "/usr/local/share/ca-certificates",
)  # fmt: skip


class View(Record):
    python: str
    readable: tuple[str, ...]
    hidden: tuple[str, ...]
    """Folders inside readable ones."""
    packages: tuple[str, ...]
    """Files and folders that are put on the import path."""
    runtimes: dict[str, str]
    """Folders of our own runners, by name. They are loaded first and then hidden."""
    preload: tuple[str, ...] = ()
    image: str = ""
    """For the `container` level, where `python` is a path in it, and `packages` share a folder."""
    network: bool = False
    granted: tuple[str, ...] = ()
    """Those of `readable` that a container is shown too."""
    covered: tuple[str, ...] = ()


def make_view(
    packages: Iterable[str],
    runtimes: dict[str, str],
    preload: tuple[str, ...] = (),
    interpreter: tuple[str, Iterable[str]] | None = None,
) -> View:
    """For an interpreter with its prefixes, or else ours without its virtual environment."""
    executable, roots = interpreter or (own_python(), (sys.base_prefix, sys.base_exec_prefix))
    python = os.path.realpath(executable)
    prefixes = {os.path.realpath(prefix) for prefix in roots}
    libraries = [f"{prefix}/{name}" for prefix in sorted(prefixes) for name in ("lib", "lib64")]
    readable = [path for path in (*_SYSTEM, *libraries, python) if os.path.exists(path)]
    hidden = our_folders()
    for folder in ("/usr/lib", "/usr/lib64", *libraries):
        hidden += glob.glob(f"{glob.escape(folder)}/python*/*-packages")
    if sys.prefix != sys.base_prefix:
        hidden.append(sys.prefix)
    return View(
        python=python,
        readable=tuple(dict.fromkeys(readable)),
        hidden=tuple({os.path.realpath(path) for path in hidden if os.path.exists(path)}),
        packages=tuple(path for name in packages for path in _locate(name)),
        runtimes={"worker": WORKER, **runtimes},
        preload=preload,
    )


def sources_in(runtime: str, endings: tuple[str, ...] = (".py",)) -> dict[str, bytes]:
    """By path within that folder."""
    sources = {}
    for folder, folders, files in os.walk(runtime):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        within = folder[len(runtime) + 1 :].replace(os.sep, "/")
        for name in sorted(files):
            if name.endswith(endings):
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    sources[f"{within}/{name}".lstrip("/")] = file.read()
    return sources


def our_folders() -> list[str]:
    """These hold tests and answers."""
    ours = (Path(__file__).parents[1], store_folder(), cache_folder(), data_folder())
    return [os.path.realpath(path) for path in ours if path]


def with_grant(view: View, grant: Grant) -> View:
    """Our own folders stay hidden, even inside one that is granted."""
    for_network = [path for path in _FOR_NETWORK if grant.network and os.path.exists(path)]
    shown = set(map(os.path.realpath, grant.readable))
    hidden = {*(path for path in view.hidden if path not in shown), *our_folders()}
    # An agent's environment may hold another copy of us, with the built-in suites' answers.
    for path, within in itertools.product(shown, ("", "python*/*-packages/")):
        hidden.update(glob.glob(f"{glob.escape(path)}/{within}codetrial/suites"))
    return msgspec.structs.replace(
        view,
        readable=tuple(dict.fromkeys([*view.readable, *for_network, *grant.readable])),
        hidden=tuple(filter(os.path.exists, hidden)),
        network=grant.network,
        granted=grant.readable,
        covered=grant.covered,
    )


@functools.cache
def _locate(package: str) -> list[str]:
    spec = importlib.util.find_spec(package)
    if spec is None or not spec.origin:
        return []
    path = os.path.dirname(spec.origin) if spec.submodule_search_locations else spec.origin
    # A wheel keeps the native libraries that it bundles beside the package.
    return [found for found in (path, f"{path}.libs") if os.path.exists(found)]
