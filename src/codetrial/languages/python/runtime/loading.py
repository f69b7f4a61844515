"""Puts an answer's files in the working folder and imports them."""

from __future__ import annotations

import gc
import os
import random
import sys
import types
from importlib import import_module

_OWN_FRAMES = 40
_NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC


class DoesNotCompile(SyntaxError):
    pass


def write_files(files: dict[str, str], folder: str, encoding: str = "utf-8") -> None:
    for name, text in files.items():
        path = f"{folder}/{name}"
        if "/" in name:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        rest = text.encode(encoding, "surrogatepass")
        file = os.open(path, _NEW_FILE, 0o666)
        try:
            while rest:
                rest = rest[os.write(file, rest) :]
        finally:
            os.close(file)


def collect_less() -> None:
    """Looking at old objects less often halves the time of code that builds much.

    New ones are looked at as usual: a cycle, such as a nested function that calls itself, can
    hold a large table or an open file, and each call leaves another.
    """
    gc.set_threshold(700, 140)


def module_name(file: str) -> str:
    return (file.rpartition(".")[0] or file).replace("/", ".")


class Answer:
    def __init__(self, files: dict[str, str], main_file: str) -> None:
        self._files = files
        self._main_file = main_file
        self.folder = os.getcwd()

    def load(self) -> types.ModuleType:
        write_files(self._files, self.folder)
        # Last, so that a file written by the answer never shadows a standard module.
        sys.path.append(self.folder)
        sys.dont_write_bytecode = True
        sys.setrecursionlimit(sys.getrecursionlimit() + _OWN_FRAMES)
        # The same answer must get the same verdict every time.
        random.seed(0)
        collect_less()
        if "/" in self._main_file:
            return import_module(module_name(self._main_file))
        code = self.compile()
        module = types.ModuleType(module_name(self._main_file))
        module.__file__ = code.co_filename
        sys.modules[module.__name__] = module
        exec(code, vars(module))
        return module

    def compile(self) -> types.CodeType:
        path = f"{self.folder}/{self._main_file}"
        try:
            return compile(self._files[self._main_file], path, "exec", dont_inherit=True)
        except SyntaxError as error:
            place = self._place(self._main_file, error.lineno)
            raise DoesNotCompile(f"{type(error).__name__}: {error.msg}{place}") from None
        except (ValueError, RecursionError, MemoryError) as error:
            raise DoesNotCompile(f"{type(error).__name__}: {error}") from None

    def find(self, names: tuple[str, ...]) -> dict[str, object]:
        module = sys.modules.get(module_name(self._main_file))
        return {name: vars(module)[name] for name in names if module and name in vars(module)}

    def place_of(self, error: BaseException) -> str:
        """The answer's innermost line."""
        last, traceback = None, error.__traceback__
        while traceback:
            name = traceback.tb_frame.f_code.co_filename[len(self.folder) + 1 :]
            if name in self._files:
                last = name, traceback.tb_lineno
            traceback = traceback.tb_next
        return self._place(*last) if last else ""

    def _place(self, file: str, line: int | None) -> str:
        lines = self._files[file].replace("\r\n", "\n").split("\n")
        if not line or line > len(lines):
            return ""
        return f" ({file} line {line}: {lines[line - 1].strip()[:200]})"
