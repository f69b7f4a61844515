"""Which modules a project has, installs and declares, from folder listings and metadata."""

import os
import re
import shutil
import site
from collections.abc import Iterator
from functools import cached_property
from importlib import metadata
from pathlib import Path

from codetrial.core.errors import InputError
from codetrial.graders.analysis import manifests
from codetrial.graders.analysis.manifests import canonical
from codetrial.graders.analysis.options import Project

_SITE_FOLDERS = (
    "lib*/*/site-packages",
    "Lib/site-packages",
    "lib/*/dist-packages",
    "local/lib/*/dist-packages",
)
# Well-known distributions whose module's name cannot be guessed from their own.
_DISTRIBUTIONS = {
    "PIL": "pillow", "bs4": "beautifulsoup4", "cv2": "opencv", "sklearn": "scikit_learn",
    "skimage": "scikit_image", "attr": "attrs", "Crypto": "pycryptodome", "fitz": "pymupdf",
    "Cryptodome": "pycryptodomex", "MySQLdb": "mysqlclient", "google": "protobuf",
    "rest_framework": "djangorestframework", "pkg_resources": "setuptools", "grpc": "grpcio",
    "dns": "dnspython", "bson": "pymongo", "_pytest": "pytest", "mpl_toolkits": "matplotlib",
    "rest_framework_simplejwt": "djangorestframework_simplejwt", "django_filters": "django_filter",
    "win32api": "pywin32", "win32com": "pywin32", "win32con": "pywin32", "win32gui": "pywin32",
}  # fmt: skip
_AFFIXES = re.compile(r"^(python_|py_?|django_|apache_)|_?(python|py)$")


def may_provide(distribution: str, module: str) -> bool:
    """A guess from the names, for a distribution that is not installed."""
    bare = _AFFIXES.sub("", distribution)
    heads = (name.partition("_")[0] for name in (distribution, bare))
    guesses = {distribution, bare, bare.replace("_", ""), *heads}
    return canonical(module) in guesses or _DISTRIBUTIONS.get(module) in guesses


def modules_in(folder: Path) -> set[str]:
    try:
        names = os.listdir(folder)
    except OSError:
        return set()
    modules = (re.fullmatch(r"(\w+)(\.pyi?|(\..+)?\.(so|pyd))?", name) for name in names)
    return {found[1] for found in modules if found and (found[2] or (folder / found[1]).is_dir())}


class Environment:
    """With no project, it is the one that codetrial runs in."""

    def __init__(self, project: Project | None) -> None:
        self.root = Path(project.root).absolute() if project else None
        if self.root and not self.root.is_dir():
            raise InputError(f"{self.root}: there is no such folder. Check the project's root.")
        self.sites = _site_folders(self.root, project.interpreter if project else None)
        self.declared = manifests.declared(self.root) if self.root else []
        self._listings: dict[Path, set[str]] = {}
        self._declarations = {self.root: self.declared}

    @cached_property
    def installed(self) -> set[str]:
        names: set[str] = set()
        for folder in self.sites:
            names |= modules_in(folder)
            for added in _editable_folders(folder):
                names |= modules_in(added)
            for listing in folder.glob("*-info/top_level.txt"):
                names.update(listing.read_text("utf-8", "replace").split())
        return names

    @cached_property
    def distributions(self) -> dict[str, metadata.Distribution]:
        found = (info for folder in reversed(self.sites) for info in folder.glob("*.*-info"))
        return {
            canonical(info.stem.partition("-")[0]): metadata.PathDistribution(info)
            for info in found
        }

    @cached_property
    def providers(self) -> dict[str, list[str]]:
        """The distributions that install each top-level module."""
        providers: dict[str, list[str]] = {}
        for name, distribution in self.distributions.items():
            listing = distribution.read_text("top_level.txt") or distribution.read_text("RECORD")
            for module in set(re.findall(r"(?m)^(\w+)(?:$|[/.])", listing or name)):
                providers.setdefault(module, []).append(name)
        return providers

    def is_first_party(self, module: str, path: str) -> bool:
        """Whether it lies beside the file, or in a folder above it, as scripts and tests expect."""
        if self.root is None:
            return False
        above = (self.root / path).parents
        near = [folder for folder in above if folder.is_relative_to(self.root)] or [above[0]]
        folders = [*near, self.root, *(folder / "src" for folder in (*near, self.root))]
        folders += [self.root / "lib", self.root / "tests"]
        return any(module in self._listing(folder) for folder in folders)

    def is_declared(self, module: str, path: str) -> bool:
        """At the root, or by a part of the repository that the file is in."""
        if self.root is None:
            return False
        above = (self.root / path).parents
        for folder in (self.root, *(each for each in above if each.is_relative_to(self.root))):
            if folder not in self._declarations:
                self._declarations[folder] = manifests.declared(folder)
            if any(may_provide(item.name, module) for item in self._declarations[folder]):
                return True
        return False

    def _listing(self, folder: Path) -> set[str]:
        if folder not in self._listings:
            self._listings[folder] = modules_in(folder)
        return self._listings[folder]


def _site_folders(root: Path | None, interpreter: str | None) -> list[Path]:
    if interpreter is not None:
        # Not resolved: a virtual environment's interpreter is a link to the one outside it.
        program = Path(shutil.which(interpreter) or interpreter).absolute()
        if not program.is_file():
            raise InputError(f"{interpreter}: there is no such interpreter. Check the path.")
        in_subfolder = program.parent.name in ("bin", "Scripts")
        return list(_under(program.parents[1] if in_subfolder else program.parent))
    for name in (".venv", "venv") if root else ():
        if root and (root / name / "pyvenv.cfg").is_file():
            return list(_under(root / name))
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [Path(folder) for folder in (*site.getsitepackages(), *user)]


def _under(prefix: Path) -> Iterator[Path]:
    prefixes = [prefix]
    settings = prefix / "pyvenv.cfg"
    text = settings.read_text("utf-8", "replace") if settings.is_file() else ""
    home = re.search(r"(?m)^home\s*=\s*(.+)", text)
    if home and re.search(r"(?i)include-system-site-packages\s*=\s*true", text):
        prefixes += [Path(home[1].strip()), Path(home[1].strip()).parent]
    for folder in prefixes:
        yield from (found for pattern in _SITE_FOLDERS for found in sorted(folder.glob(pattern)))


def _editable_folders(folder: Path) -> Iterator[Path]:
    """The folders that .pth files name. Their `import` lines are code, and are left alone."""
    for file in folder.glob("*.pth"):
        for line in file.read_text("utf-8", "replace").splitlines() if file.is_file() else ():
            if line.strip() and not line.startswith(("#", "import ", "import\t")):
                yield folder / line.strip()
