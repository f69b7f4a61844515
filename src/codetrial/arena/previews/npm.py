"""Packages from npm, installed once into the cache without running their scripts."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

from codetrial.arena.previews.allowed import ESBUILD, Package
from codetrial.core.errors import SandboxError
from codetrial.core.folders import cache_folder
from codetrial.core.locks import made_once

LOCK = Path(__file__).with_name("npm-lock.json")
"""What each built-in package depends on, as npm's lock files say it. `make lock` writes it."""
_INSTALLING = (
    "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund", "--loglevel=error",
    # The user's own settings must not turn the lock off.
    "--package-lock",
)  # fmt: skip
_INSTALL_SECONDS = 900
_BUNDLE_SECONDS = 300
_FOLDERS = ("", "build", "dist", "lib", "umd", "dist/umd", "dist/js", "dist/css", "lib/browser")
_BUNDLING = (
    "--bundle", "--minify-whitespace", "--minify-syntax", "--log-level=error", "--log-limit=1",
    "--color=false", "--loader:.css=text", "--define:global=globalThis",
    # Some packages warn through Node on being required. `Boolean` is a function that does nothing.
    "--define:process.emitWarning=Boolean",
    # The development builds say what is wrong, where the others give a number.
    '--define:process.env.NODE_ENV="development"', "--define:__VUE_OPTIONS_API__=true",
    "--define:__VUE_PROD_DEVTOOLS__=false",
    "--define:__VUE_PROD_HYDRATION_MISMATCH_DETAILS__=false",
)  # fmt: skip


class BundleError(SandboxError):
    """esbuild ran, and refused."""


def folder_of(package: Package) -> Path:
    """Installs it first, where need be. Its peers are left out, so that bundles share one React."""
    prefix = made_once(_prefix(package), functools.partial(_install_locked, package))
    return prefix / "node_modules" / package.name


def _prefix(package: Package) -> Path:
    return cache_folder() / "npm" / str(package).replace("/", "+")


def _install_locked(package: Package, draft: Path) -> None:
    draft.mkdir(parents=True)
    if tree := json.loads(LOCK.read_bytes()).get(str(package)):
        lock = {"lockfileVersion": 3, "packages": tree}
        (draft / "package-lock.json").write_text(json.dumps(lock))
    install(package, draft)


def install(package: Package, draft: Path, *more_options: str) -> None:
    npm = shutil.which("npm")
    if not npm:
        raise SandboxError(f"this preview needs {package} from npm. Install Node.js, with npm.")
    (draft / "package.json").write_text(json.dumps({"dependencies": dict([package])}))
    try:
        subprocess.run(
            [npm, "install", *_INSTALLING, *more_options, "--prefix", draft],
            cwd=draft,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_INSTALL_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError) as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace") or str(error)
        raise SandboxError(f"cannot install {package}: {' '.join(said.split())[:400]}") from None


def manifest(package: Package) -> dict[str, object]:
    return dict(json.loads((folder_of(package) / "package.json").read_bytes()))


def find_file(package: Package, path: str) -> str | None:
    """The file that a CDN's link means. CDNs and versions differ in where they keep it."""
    folder_of(package)
    if path.endswith("/"):
        return None
    name = path.rpartition("/")[2]
    plain = name.replace(".min.", ".")
    fields = manifest(package)
    own = ("unpkg", "jsdelivr", "browser")
    is_main = plain in ("", f"{package.name.removesuffix('.js')}.js")
    tried = [
        *(fields.get(field) for field in own if is_main),
        path,
        path.replace(".min.", "."),
        *(f"{folder}/{each}" for each in (name, plain, f"{name}.js") for folder in _FOLDERS),
        fields.get("main") if is_main else None,
    ]
    files = (file_at(package, each) for each in tried if isinstance(each, str))
    found = next(filter(None, files), None)
    return found.relative_to(folder_of(package).resolve()).as_posix() if found else None


def file_at(package: Package, path: str) -> Path | None:
    """None where the package is not installed, or the path leads out of it."""
    root = (_prefix(package) / "node_modules" / package.name).resolve()
    file = Path(os.path.realpath(root / path.lstrip("/")))
    return file if file.is_relative_to(root) and os.path.isfile(file) else None


@functools.lru_cache(maxsize=32)
def bundle(entry: str, packages: tuple[Package, ...], options: tuple[str, ...] = ()) -> bytes:
    """Joins packages' own files into one script. `entry` is ours: it holds no model's code."""
    esbuild = next(folder_of(ESBUILD).parent.glob("@esbuild/*/bin/esbuild"), None)
    if esbuild is None:
        raise SandboxError("npm left out esbuild's program. Allow optional dependencies in npm.")
    folders = [str(folder_of(each)).removesuffix(f"/{each.name}") for each in packages]
    try:
        done = subprocess.run(
            [esbuild, *_BUNDLING, *options],
            input=entry.encode(),
            cwd="/",
            env={"NODE_PATH": os.pathsep.join(folders)},
            capture_output=True,
            timeout=_BUNDLE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SandboxError(f"cannot run esbuild: {error}") from None
    if done.returncode < 0:
        raise SandboxError(f"esbuild was ended by signal {-done.returncode}")
    if done.returncode:
        said = done.stderr.decode(errors="replace").replace(str(cache_folder()), "")
        raise BundleError(said.strip().partition("\n")[0].partition("] ")[2] or "esbuild failed")
    return done.stdout
