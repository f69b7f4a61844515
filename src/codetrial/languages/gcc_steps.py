"""The commands that the system's gcc would run, so that a build can run them itself.

That saves starting gcc, collect2 and a plugin, and listing every folder of libraries.
"""

import functools
import os
import re
import shlex
import tempfile
from pathlib import Path

from codetrial.languages import base
from codetrial.languages.base import Step

_ASSEMBLY, _OBJECT = "program.s", "program.o"


@functools.cache
def steps(start: Step, file: str, options: Step, gold: str, linking: Step) -> tuple[Step, ...]:
    """`start` is the compiler with its flags. Empty where a library is not found."""
    words = _command(start, _OBJECT, *linking)[1:]
    folders = [word[2:] for word in words if word.startswith("-L")]
    kept = (word for word in words if not word.startswith(("-L", "--build-id")))
    link = [_library(word[2:], folders) if word.startswith("-l") else word for word in kept]
    if not all(link):
        return ()
    compiling = _command(start, file, *options, "-S", "-o", _ASSEMBLY)
    return compiling, _command(start, _ASSEMBLY, "-c", "-o", _OBJECT), (gold, "-nostdlib", *link)


def start_up_arguments(compiler: str) -> Step:
    """For a linker that another compiler calls: the loader, C's start-up code, and the folders."""
    words = _command((compiler, "-pie"), _OBJECT)
    loader = words[words.index("-dynamic-linker") :][:2] if "-dynamic-linker" in words else ()
    return *loader, *(word for word in words if re.fullmatch(r"-L.+|/.*\.o", word))


def _library(name: str, folders: list[str]) -> str:
    # libgcc_s.so is a script, which names its files without their folders.
    files = ("libgcc_s.so.1",) if name == "gcc_s" else (f"lib{name}.so", f"lib{name}.a")
    paths = (os.path.join(folder, file) for folder in folders for file in files)
    return next(filter(os.path.exists, paths), "")


@functools.cache
def _command(start: Step, file: str, *arguments: str) -> Step:
    # As in the sandbox, without the variables that would send gcc to other folders.
    asking = ("env", "-i", "PATH=/usr/bin:/bin", *start, "-###", "-fno-use-linker-plugin")
    with tempfile.TemporaryDirectory() as folder:
        # Older versions refuse a file that is not there.
        Path(folder, file).touch()
        said = base.ask(*asking, file, *arguments, folder=folder)
    return tuple(shlex.split(re.findall(r"(?m)^ .*", said)[-1]))
