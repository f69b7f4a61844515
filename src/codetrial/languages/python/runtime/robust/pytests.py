"""The study of a task whose checks are pytest files. Apart, because pytest is slow to import."""

from __future__ import annotations

import json
import marshal
from typing import Any

from .. import pytests
from . import seeds, study


def run_pytest(task: dict[str, Any], check: dict[str, Any]) -> bool:
    module = seeds.__name__
    hook = f"\n__import__('sys').modules[{module!r}].watch(globals(), {task['functions']!r})\n"
    job = check | {"main_file": task["main_file"], "answer": {task["main_file"]: task["reference"]}}
    job["answer"][task["main_file"]] += hook
    return bool(json.loads(pytests.main(marshal.dumps(job), task["private"]))["status"] == "pass")


seeds.RUNNERS["pytest"] = run_pytest
main = study.main
