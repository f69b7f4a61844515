"""`suite build`."""

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Callable

from codetrial.builders.base import BuildOptions
from codetrial.builders.building import Built, build
from codetrial.cli.console import Reporter, options_from, print_json
from codetrial.core.chat import Message, Request
from codetrial.core.errors import FAILED, INCOMPLETE, InputError
from codetrial.core.options import Options
from codetrial.engine import planning
from codetrial.engine.replies import Models, Replies
from codetrial.graders.base import Workshop
from codetrial.graders.proof import open_sandbox
from codetrial.reports.terminal import Terminal
from codetrial.reports.wording import count
from codetrial.store.store import Store


def build_suite(arguments: Namespace) -> int:
    options = options_from(arguments)
    if not os.path.exists(os.path.expanduser(arguments.origin)):
        raise InputError(f"{arguments.origin}: there is no such file or folder. Check the path.")
    if arguments.codeforces and arguments.kind != "programs":
        raise InputError("--codeforces is for contest problems. Use it with --from programs.")
    chosen = BuildOptions(
        source=arguments.origin,
        kind=arguments.kind,
        output=arguments.output,
        limit=arguments.limit,
        since=arguments.since or "",
        python=arguments.python or "",
        packages=tuple(arguments.packages or ()),
        codeforces=arguments.codeforces,
    )
    with (
        Store(create=bool(arguments.model)) as store,
        open_sandbox(options.sandbox, options.workers) as sandbox,
        Reporter() as reporter,
    ):
        grading = planning.make_grading(options)
        workshop = Workshop(sandbox=sandbox, workers=sandbox.size, grading=grading)
        # The models in codetrial.toml are those to be measured, and must not write the tasks.
        ask = _asker(options, store) if arguments.model else None
        built = build(chosen, workshop, reporter.progress, ask)
    print_json(built) if arguments.json else _print(built)
    return INCOMPLETE if built.stopped else 0 if built.tasks else FAILED


def _asker(options: Options, store: Store) -> Callable[[str], str]:
    options = planning.for_plain_requests(options, options.model)
    condition, *_ = planning.make_conditions(options)
    if condition.endpoint is None or len(options.model) > 1:
        raise InputError("name one model that can write, such as --model openai/NAME.")
    models = Models(planning.make_plan("run", options, (condition,), ()), 0.0)
    replies = Replies(store, "build", models.by_name, cache=True)

    def ask(prompt: str) -> str:
        request = Request(
            messages=(Message(role="user", text=prompt),), settings=condition.settings
        )
        return replies.ask(condition.model, request).text

    return ask


def _print(built: Built) -> None:
    terminal = Terminal()
    for each in built.dropped:
        terminal.line(("dropped ", "yellow"), (each.name, "bold"), f": {each.reason}")
    for task in built.kept:
        terminal.line(("kept ", "green"), (task.id, "bold"), f": {count(task.steps, 'turn')}")
    reasons = Counter(each.reason.partition(":")[0] for each in built.dropped)
    if reasons:
        terminal.line("")
        terminal.table(("dropped", "because"), [(n, why) for why, n in reasons.most_common(12)])
    if built.stopped:
        terminal.line(("Stopped: ", "red"), built.stopped)
    terminal.line(
        f"\nKept {len(built.kept)} new, dropped {len(built.dropped)}. "
        f"{built.output} has {count(built.tasks, 'task')}, in version {built.version}."
    )
