"""`suite list`, `new`, `verify` and `export`."""

import shlex
from argparse import Namespace

from codetrial.cli.console import Reporter, options_from, print_json
from codetrial.core.errors import FAILED
from codetrial.core.folders import expanded
from codetrial.core.options import Options
from codetrial.core.tasks import Suite, Task
from codetrial.core.text import printable
from codetrial.engine import planning
from codetrial.engine.crews import level_for
from codetrial.engine.verifying import verify as verify_tasks
from codetrial.graders.base import Workshop
from codetrial.graders.proof import open_sandbox
from codetrial.reports.terminal import Terminal
from codetrial.reports.verification import print_verification
from codetrial.suites.choosing import select_tasks
from codetrial.suites.folder.template import write_template
from codetrial.suites.registry import describe_suites


def list_suites(arguments: Namespace) -> int:
    suites = describe_suites()
    if arguments.json:
        print_json(
            {"suites": [{"name": name, "description": text} for name, text in suites.items()]}
        )
    else:
        Terminal().table(("suite", "holds"), suites.items())
    return 0


def new(arguments: Namespace) -> int:
    files = write_template(expanded(arguments.folder))
    if arguments.json:
        print_json({"files": list(map(str, files))})
    else:
        print(*files, f"\nNext: codetrial suite verify {shlex.quote(arguments.folder)}", sep="\n")
    return 0


def verify(arguments: Namespace) -> int:
    options = options_from(arguments)
    suite, tasks = _chosen(options)
    reporter = Reporter()
    level = options.sandbox or level_for(tasks, reporter.warn)
    with open_sandbox(level, options.workers) as pool, reporter:
        workshop = Workshop(sandbox=pool, workers=pool.size, grading=planning.make_grading(options))
        found = verify_tasks(suite.name, tasks, workshop, reporter.progress, arguments.mutants)
    print_json(found) if arguments.json else print_verification(found)
    return FAILED if found.faults else 0


def export(arguments: Namespace) -> int:
    from codetrial.strategies.prompting import describe

    suite, tasks = _chosen(options_from(arguments))
    rows = [
        {
            "id": task.id,
            "family": task.family,
            "difficulty": task.difficulty,
            "version": task.version,
            "steps": len(task.steps),
            "prompt": describe(task.merged),
            "reference": task.reference.get(task.brief.answer_file, ""),
        }
        for task in tasks
    ]
    if arguments.json:
        about = {"version": suite.version, "description": suite.description, "canary": suite.canary}
        print_json({"suite": suite.name, **about, "tasks": rows})
        return 0
    for row in rows:
        print(printable(f"# {row['id']}\n\n{row['prompt']}\n\n## Reference\n\n{row['reference']}"))
    return 0


def _chosen(options: Options) -> tuple[Suite, list[Task]]:
    suites = planning.load_suites(options)
    return suites[0], select_tasks(suites, options.tasks, options.limit)[0]
