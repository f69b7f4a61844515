"""The commands that the system's gcc would run, so that a build can run them itself.

That saves starting gcc, collect2 and a plugin, and reading every folder of libraries: a quarter of
the time that a small program takes.
"""

import functools
import os
import re
import shlex

from codetrial.languages import base

Step = tuple[str, ...]
_ASSEMBLY, _OBJECT = "program.s", "program.o"


def steps(
    flags: Step, file: str, options: Step, linker: str, linking: Step
) -> tuple[Step, ...] | None:
    """`flags` begin with the compiler. `options` go to the compiler proper as they are."""
    if not (link := _link(flags, linking)):
        return None
    compiling = _command(*flags, "-S", file, "-o", _ASSEMBLY)
    assembling = _command(*flags, "-c", _ASSEMBLY, "-o", _OBJECT)
    return (*compiling, *options), assembling, (linker, "-nostdlib", *link)


def start_files(compiler: str) -> Step:
    """For a linker that is given its libraries by name: C's start-up code, and where to look."""
    words = _command(compiler, "-fno-use-linker-plugin", "-pie", _OBJECT)
    loader = words[words.index("-dynamic-linker") :][:2] if "-dynamic-linker" in words else ()
    return *loader, *(word for word in words if re.fullmatch(r"-L.+|/.*\.o", word))


@functools.cache
def _link(flags: Step, linking: Step) -> Step | None:
    """With each library as a path. None where one is not found."""
    words = _command(*flags, "-fno-use-linker-plugin", _OBJECT, *linking)[1:]
    folders = [word[2:] for word in words if word.startswith("-L")]
    kept = (word for word in words if not word.startswith(("-L", "--build-id")))
    found = tuple(_library(word[2:], folders) if word.startswith("-l") else word for word in kept)
    return found if all(found) else None


def _library(name: str, folders: list[str]) -> str:
    # libgcc_s.so is a script, which names its files without their folders.
    files = ("libgcc_s.so.1",) if name == "gcc_s" else (f"lib{name}.so", f"lib{name}.a")
    paths = (os.path.join(folder, file) for folder in folders for file in files)
    return next(map(os.path.realpath, filter(os.path.exists, paths)), "")


@functools.cache
def _command(compiler: str, *arguments: str) -> Step:
    # As in the sandbox, without the variables that would send gcc to other folders.
    said = base.ask("env", "-i", "PATH=/usr/bin:/bin", compiler, "-###", *arguments)
    return tuple(shlex.split([line for line in said.splitlines() if line.startswith(" ")][-1]))
