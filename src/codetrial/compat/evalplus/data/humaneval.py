"""Stands in for `evalplus.data.humaneval`."""

from codetrial.compat.evalplus.data._files import Problems, data_file, file_hash
from codetrial.compat.human_eval.data import read_problems


def get_human_eval_plus(
    err_incomplete: bool = True,
    mini: bool = False,
    noextreme: bool = False,
    version: str = "default",
) -> Problems:
    return read_problems(str(data_file("humaneval", mini, noextreme, version)))


def get_human_eval_plus_hash(
    mini: bool = False, noextreme: bool = False, version: str = "default"
) -> str:
    return file_hash(data_file("humaneval", mini, noextreme, version))
