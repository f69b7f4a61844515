import pytest

from codetrial.core.attempts import Answer, Attempt, Exchange, Grade
from codetrial.core.chat import Endpoint, Reply, Request, Usage
from codetrial.core.plans import Condition, Grading, Plan, SuiteEntry, TaskEntry
from codetrial.core.tasks import Brief, Step, Task
from codetrial.store.store import Store

STATUSES = {"1": "pass", "0": "fail", "e": "error"}


def stored_suite(store, name, count, prompts, origins):
    name, entries = name.removesuffix(" again"), []
    for n in range(count):
        task = Task(id=f"{name}/{n}", steps=(Step(brief=Brief(prompt=prompts.get(n, "Add."))),))
        origin = f"{name}/{origins[n]}" if n in origins else ""
        entries.append(TaskEntry(id=task.id, hash=store.put(task), family="", origin=origin))
    version = "changed" if prompts else "v1"
    return SuiteEntry(name=name, version=version, tasks=tuple(entries), size=count)


def stored_exchange(store, run, position, cost, cached):
    cost = cost.get(position) if isinstance(cost, dict) else cost
    usage = Usage(input_tokens=10, output_tokens=5)
    reply = Reply(text="old" if cached else f"{run.id} {position}", usage=usage, cost_usd=cost)
    if not cached:
        store.replies.add(reply.text, run.id, reply)
    exchange = Exchange(request=store.put(Request(messages=())), reply=store.put(reply))
    return {"exchanges": (exchange,), "usage": usage, "cost_usd": cost}


@pytest.fixture
def stored():
    """Stores a finished run, with no sandbox, and gives its id.

    Each argument is one condition's verdicts: a string for each task, with a mark for each sample
    (`1`, `0`, `e` for an error, `-` for not graded); or else a dict of those by suite, where
    "a again" is a second suite with the name "a".
    """

    def make(*tables, conditions=({},), cost=None, cached=False, grades=None, **suite):
        tables = [each if isinstance(each, dict) else {"s": each} for each in tables]
        prompts, origins = suite.get("prompts", {}), suite.get("origins", {})
        with Store() as store, store.together():
            marks = [
                (s, c, t, sample, mark)
                for s, name in enumerate(tables[0])
                for c, table in enumerate(tables)
                for t, task in enumerate(table[name])
                for sample, mark in enumerate(task)
            ]
            plan = Plan(
                kind="run",
                suites=tuple(
                    stored_suite(store, name, len(tasks), prompts, origins)
                    for name, tasks in tables[0].items()
                ),
                conditions=tuple(
                    Condition(**{"model": "m", "endpoint": Endpoint(model="m")} | each)
                    for each in conditions
                ),
                attempts=len(marks),
                samples=1 + max(each[3] for each in marks),
                grading=Grading(graders=tuple(grades(0)) if grades else ()),
            )
            run = store.add_run(plan, "namespace", "Python")
            for position, (s, c, t, sample, mark) in enumerate(marks):
                place = {"suite": s, "condition": c, "task": t, "sample": sample}
                asked = stored_exchange(store, run, position, cost, cached)
                attempt = Attempt(position=position, answer=store.put(Answer()), **place, **asked)
                number = store.add_attempt(run.id, attempt)
                if mark != "-":
                    store.add_grade([number], "tests", Grade(status=STATUSES[mark]), None)
                for grader, grade in (grades(t) if grades else {}).items():
                    store.add_grade([number], grader, grade, None)
        return run.id

    return make
