"""What a check is asked to do: by flag, then in `[check]` and `[policy]` of codetrial.toml."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from codetrial.core.options import FILE_NAME, find_config
from codetrial.core.records import Record
from codetrial.core.settings import parse_settings, path_in, read_table
from codetrial.graders.analysis.options import Group, Policy

_GUIDE = "See docs/check.md."
_Count = Annotated[int, msgspec.Meta(ge=1, le=1_000_000)]


class Defaults(Record):
    """`[check]`. The file may be a stranger's, so it cannot name a model or a file to write."""

    fail_on: Literal["low", "medium", "high", "never"] = "never"
    grade: tuple[Group, ...] = ("security", "quality", "policy")
    exclude: tuple[str, ...] = ()
    baseline: str | None = None
    max_file_kb: _Count = 1024
    python: str | None = None
    tests: bool = False
    mutate: bool = False
    mutants: _Count = 30
    fuzz: bool = False
    examples: _Count = 100
    timeout: Annotated[float, msgspec.Meta(gt=0, le=86_400)] | None = None


class Settings(Defaults):
    policy: Policy = Policy()
    python_is_trusted: bool = False
    """The person named the interpreter; the project did not."""
    since: str | None = None
    review: str | None = None
    write_baseline: str | None = None


def load_settings(given: Mapping[str, Any], near: Path) -> Settings:
    """The file above the checked code comes first: a policy belongs to its project."""
    above = (folder / FILE_NAME for folder in (near, *near.parents))
    path = next((file for file in above if file.is_file()), None) or find_config()
    rules, table = (read_table(path, name, _GUIDE) for name in ("policy", "check"))
    policy = parse_settings(rules, Policy, f"{path}: [policy]: ", _GUIDE)
    defaults = parse_settings(table, Defaults, f"{path}: [check]: ", _GUIDE)
    values = msgspec.structs.asdict(defaults)
    if path and defaults.baseline:
        values["baseline"] = path_in(path, defaults.baseline)
    if path and defaults.python and "/" in defaults.python:
        values["python"] = path_in(path, defaults.python)
    flags = {k: v for k, v in given.items() if k in Settings.__struct_fields__ and v is not None}
    flags["exclude"] = [*defaults.exclude, *flags.get("exclude", ())]
    chosen = parse_settings(values | flags, Settings, "", _GUIDE)
    if "policy" not in chosen.grade and policy != Policy() and "grade" in flags:
        # Like `tests` in a run, a team's policy is on whichever graders a flag chooses.
        chosen = msgspec.structs.replace(chosen, grade=(*chosen.grade, "policy"))
    return msgspec.structs.replace(chosen, policy=policy, python_is_trusted="python" in flags)
