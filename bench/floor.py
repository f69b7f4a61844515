"""The floor: each distinct program once, in one process, with no isolation.

For the + suites it makes the same calls as codetrial's run did, and compares nothing.
"""

import contextlib
import json
import os
import resource
import signal
import sys

from codetrial.core.checks import Cases
from codetrial.core.tasks import SuiteOptions
from codetrial.suites.registry import load_suite


def out_of_time(*_):
    raise TimeoutError


def run_script(check, code):
    signal.setitimer(signal.ITIMER_PROF, 3, 0.01)
    exec(f"{code}\n{check.source}", {})


def run_cases(check, code, record):
    scope, helpers = {}, {"prepare": list}
    signal.setitimer(signal.ITIMER_PROF, 1, 0.01)
    exec(code, scope)
    exec(check.prepare, helpers)
    failing = record[f"{check.name}_fail_tests"]
    for arguments in json.loads(check.inputs):
        last = arguments in failing
        # A call that is known to pass needs no limit.
        signal.setitimer(signal.ITIMER_PROF, 1 if last else 0, 0.01)
        scope[check.function](*helpers["prepare"](arguments))
        if last:
            break


def main(samples_file, suite, data, results_file=None):
    tasks = {task.id: task for task in load_suite(suite, SuiteOptions(data=data)).tasks}
    with open(samples_file) as lines:
        programs = dict.fromkeys((r["task_id"], r["completion"]) for r in map(json.loads, lines))
    with open(results_file or os.devnull) as file:
        records = json.load(file)["eval"] if results_file else {}
    resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
    signal.signal(signal.SIGPROF, out_of_time)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    for name, completion in programs:
        code = tasks[name].brief.stub + completion
        for check in tasks[name].steps[0].checks:
            with contextlib.suppress(BaseException):
                try:
                    if not isinstance(check, Cases):
                        run_script(check, code)
                    elif records[name][0][f"{check.name}_status"]:
                        run_cases(check, code, records[name][0])
                finally:
                    signal.setitimer(signal.ITIMER_PROF, 0)


main(*sys.argv[1:])
