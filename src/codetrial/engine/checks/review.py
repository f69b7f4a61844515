"""`--review`: a model's audit. It chooses a line, a severity and words, and nothing else."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from codetrial.core.chat import Message, Reply, Request
from codetrial.core.check_reports import OPINION, Reviewed
from codetrial.core.errors import InputError, ModelError, ModelRefusedSetup, StopRun
from codetrial.core.findings import Finding
from codetrial.core.options import Options
from codetrial.core.text import printable, read_text
from codetrial.engine import planning
from codetrial.engine.checks.changes import Change, touches
from codetrial.engine.observing import Progress
from codetrial.engine.replies import Models, Replies
from codetrial.languages.replies import final_answer
from codetrial.store.store import Store
from codetrial.strategies.prompting import fenced, fill

_LINES_AT_ONCE = 600
_LINE_WIDTH = 400
_MOST_FINDINGS = 30
_MESSAGE_WIDTH = 500
_MOST_STARTS = 200


class _Part(NamedTuple):
    name: str
    lines: range
    prompt: str


class Reviewer:
    def __init__(self, model: str, options: Options) -> None:
        """Refuses an unknown model or a missing key, before any other work."""
        if model in planning.WITHOUT_A_MODEL:
            raise InputError(f"--review needs a model that can be asked, and {model} is none.")
        options = planning.for_plain_requests(options, [model])
        self._condition = planning.make_conditions(options)[0]
        self._plan = planning.make_plan("run", options, (self._condition,), ())
        self._models = Models(self._plan, 0.0)
        self.errors: list[str] = []

    def review(
        self,
        check: str,
        texts: Mapping[str, str],
        changes: Mapping[str, Change],
        store: Store,
        progress: Progress,
    ) -> tuple[list[Finding], Reviewed]:
        model = self._condition.model
        replies = Replies(store, check, self._models.by_name, cache=self._plan.cache)
        parts = [part for name in texts for part in _parts(name, texts[name], changes.get(name))]
        findings: list[Finding] = []
        failed: dict[str, list[str]] = {}

        def ask(part: _Part) -> Reply:
            message = Message(role="user", text=part.prompt)
            request = Request(messages=(message,), settings=self._condition.settings)
            return replies.ask(model, request)

        threads = ThreadPoolExecutor(self._plan.concurrency)
        try:
            futures = [threads.submit(ask, part) for part in parts]
            for done, (part, future) in enumerate(zip(parts, futures, strict=True)):
                progress("review", done, len(parts))
                try:
                    findings += _opinions(future.result, part, model)
                except ModelRefusedSetup:
                    raise
                except (ModelError, StopRun) as error:
                    failed.setdefault(str(error), []).append(part.name)
        finally:
            replies.stop()
            threads.shutdown(wait=False, cancel_futures=True)
        for cause, names in failed.items():
            more = f" and {len(set(names)) - 1} more" if len(set(names)) > 1 else ""
            self.errors.append(f"{names[0]}{more} got no review: {cause}")
        reviewed = {part.name for part in parts}.difference(*failed.values())
        return findings, Reviewed(model=model, files=len(reviewed), cost_usd=store.paid_usd(check))


def _parts(name: str, text: str, change: Change | None) -> Iterator[_Part]:
    template = read_text(Path(__file__).with_name("review.md"))
    lines = text.rstrip().split("\n") if text.strip() else []
    for start in range(1, len(lines) + 1, _LINES_AT_ONCE):
        numbers = range(start, min(start + _LINES_AT_ONCE, len(lines) + 1))
        if not touches(change, numbers):
            continue
        marks = {n: "+" if change and touches(change, [n]) else " " for n in numbers}
        code = "\n".join(f"{n}{marks[n]}| {lines[n - 1][:_LINE_WIDTH]}" for n in numbers)
        focus = " Report only what comes from the change at the lines marked +." if change else ""
        yield _Part(name, numbers, fill(template, path=name, code=fenced(code, ""), focus=focus))


def _opinions(get_reply: Callable[[], Reply], part: _Part, model: str) -> list[Finding]:
    reply = get_reply()
    if reply.finish == "length":
        raise ModelError("the reply was cut off at the token limit; --max-tokens raises it.")
    items = read_items(final_answer(reply.text))
    if items is None:
        raise ModelError("the reply holds no list of findings; --no-cache asks again.")
    findings = []
    for item in items[:_MOST_FINDINGS]:
        # On one line, so that it cannot pose as the next line of a report.
        words = printable(" ".join(item["message"].split()))[:_MESSAGE_WIDTH]
        line, severity = str(item.get("line")), str(item.get("severity")).lower()
        number = int(line) if re.fullmatch(r"[0-9]{1,9}", line) else 0
        findings.append(
            Finding(
                path=part.name,
                line=number if number in part.lines else part.lines[0],
                rule="model-opinion",
                dimension=OPINION,
                severity=severity if severity in ("medium", "high") else "low",  # type: ignore[arg-type]
                message=f"Opinion of {model}: {words}",
            )
        )
    return findings


def read_items(answer: str) -> list[dict[str, Any]] | None:
    """The findings in the first JSON value that has their shape, whatever prose is around it."""
    for _, start in zip(range(_MOST_STARTS), re.finditer(r"[\[{]", answer), strict=False):
        try:
            value = json.JSONDecoder().raw_decode(answer, start.start())[0]
        except (ValueError, RecursionError):
            continue
        items = value.get("findings") if isinstance(value, dict) else value
        # A bare `[]` among words is more likely a piece of code than a verdict.
        if value == [] and re.sub(r"```(json)?|\s", "", answer) != "[]":
            continue
        if isinstance(items, list) and all(
            isinstance(item, dict) and isinstance(item.get("message"), str) for item in items
        ):
            return items
    return None
