"""Finds a model's converted weights in the cache; downloads and converts them the first time."""

import hashlib
import re
import shutil
import sys
import tempfile
from pathlib import Path

from codetrial.core.errors import InputError
from codetrial.core.folders import cache_folder, expanded
from codetrial.core.records import content_hash
from codetrial.models.local.checkpoint import read_config
from codetrial.models.local.precision import LARGEST_WEIGHT

FORMAT = "int8-v1" if LARGEST_WEIGHT == 127 else "int7-v1"
"""Change it when the conversion changes: it names the cached folder and is in the identity."""
SOURCE = "source"
"""The subfolder with the checkpoint's small files, as CTranslate2 has a config.json of its own."""

_SMALL_FILES = (
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
)
_WEIGHT_FILES = "model*.safetensors"
_HUB_ID = r"(\w[\w.-]*/)?\w[\w.-]*(@[\w./-]+)?"


def prepare(name: str) -> tuple[Path, str]:
    """The converted model's folder, and the revision of the weights that it was made from."""
    folder = expanded(name)
    try:
        target = _from_folder(folder, name) if folder.is_dir() else _from_hub(name)
        return target, (target / "revision").read_text()
    except OSError as error:
        raise InputError(
            f"{name} cannot be prepared ({error}). "
            "Free some disk space, or set CODETRIAL_CACHE to another folder."
        ) from None


def _from_folder(folder: Path, name: str) -> Path:
    files = _small_files(folder) + _weight_files(folder, name)
    # Hashing the weights takes seconds, so it is done only when a file looks changed.
    stamps = [(str(f.absolute()), f.stat().st_size, f.stat().st_mtime_ns) for f in files]
    target = _cached(f"folder-{content_hash(stamps)}")
    if not _is_complete(target):
        _convert(folder, name, content_hash([_hash_of(file) for file in files]), target)
    return target


def _from_hub(name: str) -> Path:
    if not re.fullmatch(_HUB_ID, name):
        raise InputError(
            f"{name} is neither a folder nor a Hugging Face model id. "
            "Write local/OWNER/NAME, local/./relative/folder or local//absolute/folder."
        )
    target = _cached(name.replace("/", "--"))
    if not _is_complete(target):
        _note(f"Downloading {name} from Hugging Face (first use only).")
        # The settings come first, so that a model we cannot run costs no large download.
        snapshot = _download(name, name.partition("@")[2] or None, list(_SMALL_FILES))
        read_config(snapshot / "config.json", name)
        _download(name, snapshot.name, [_WEIGHT_FILES])
        _convert(snapshot, name, snapshot.name, target)
    return target


def _download(name: str, revision: str | None, patterns: list[str]) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        with disable_progress_bars():
            repository = name.partition("@")[0]
            return Path(snapshot_download(repository, revision=revision, allow_patterns=patterns))
    except Exception as error:  # The client's own errors, and those of whichever HTTP library.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(
            f"{name} is not a folder, and cannot be downloaded from Hugging Face ({cause}). "
            "Check the name and the network; a gated model also needs HF_TOKEN."
        ) from None


def _convert(source: Path, name: str, revision: str, target: Path) -> None:
    from codetrial.models.local.convert import convert

    config = read_config(source / "config.json", name)
    weights = _weight_files(source, name)
    _note(f"Converting {name} to int8 (first use only).")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".converting-") as scratch:
        draft = Path(scratch, "model")
        (draft / SOURCE).mkdir(parents=True)
        for file in _small_files(source):
            shutil.copyfile(file, draft / SOURCE / file.name)
        convert(weights, config, draft)
        (draft / "revision").write_text(revision)
        _publish(draft, target)


def _publish(draft: Path, target: Path) -> None:
    """One rename, so that an interrupted conversion never passes for a finished one."""
    if target.exists() and not _is_complete(target):
        shutil.rmtree(target)
    try:
        draft.rename(target)
    except OSError:
        # Another process may have finished the same conversion first.
        if not _is_complete(target):
            raise


def _cached(label: str) -> Path:
    return cache_folder() / "models" / f"{label}-{FORMAT}"


def _is_complete(target: Path) -> bool:
    return (target / "revision").is_file() and (target / "model.bin").is_file()


def _small_files(folder: Path) -> list[Path]:
    return [folder / name for name in _SMALL_FILES if (folder / name).is_file()]


def _weight_files(folder: Path, name: str) -> list[Path]:
    needed = ("config.json", "tokenizer.json", _WEIGHT_FILES)
    if missing := [pattern for pattern in needed if not any(folder.glob(pattern))]:
        raise InputError(
            f"{name} has no {' and no '.join(missing)}. "
            "Use a checkpoint in Hugging Face's layout, with safetensors weights."
        )
    return sorted(folder.glob(_WEIGHT_FILES))


def _hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
