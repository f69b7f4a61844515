"""One task's attempts, for a terminal."""

from collections.abc import Sequence
from typing import Any

from codetrial.core.sources import PATCH_FILE
from codetrial.engine.task_attempts import Shown
from codetrial.reports.chains import print_tree
from codetrial.reports.terminal import Terminal


def print_attempts(rows: Sequence[Shown]) -> None:
    terminal = Terminal()
    if not rows:
        terminal.line("This task has no answer yet.")
    for number, (sample, row) in enumerate(rows):
        asked = f", condition {row.get('condition')}: {row.get('model')}, {row.get('strategy')}"
        who = asked if row["exchanges"] else ""
        terminal.line((f"=== {sample['task_id']}, sample {row['sample']}{who}", "bold"))
        if not row["exchanges"] and number == 0:
            _section(terminal, "Prompt", row["prompt"])
        _print_exchanges(terminal, row)
        if not row["exchanges"]:
            given = sample.get("reply") or sample.get("solution") or sample.get("completion") or ""
            graded = any(str(given).strip() in text for text in row["files"].values())
            _section(terminal, "Reply", "" if graded else str(given))
        _print_files(terminal, row)
        _print_verdict(terminal, row)


def _print_exchanges(terminal: Terminal, row: dict[str, Any]) -> None:
    step = 0
    for exchange in row["exchanges"]:
        messages, reply = exchange["request"].messages, exchange["reply"]
        step = step + 1 if len(messages) > 1 else 1
        asked, answered = "Prompt", "Reply"
        if row["strategy"] == "command":
            answered = "Output"
        elif row["strategy"] == "agent":
            asked, answered = "Result" if step > 1 else asked, f"Step {step}"
        _section(terminal, asked, messages[-1].shown)
        _section(terminal, "Reasoning", reply.reasoning)
        _section(terminal, answered, reply.shown)
    _section(terminal, "Stopped", row.get("ending", ""))


def _print_files(terminal: Terminal, row: dict[str, Any]) -> None:
    if row.get("diff"):
        terminal.line(("--- Diff", "cyan"))
        terminal.code(row["diff"], "diff")
        return
    for name, source in row["files"].items():
        terminal.line((f"--- {name}", "cyan"))
        terminal.code(source, "diff" if name == PATCH_FILE else name.rpartition(".")[2])


def _section(terminal: Terminal, title: str, text: str) -> None:
    if text:
        terminal.line((f"--- {title}", "cyan"))
        terminal.line(text.strip())


def _print_verdict(terminal: Terminal, row: dict[str, Any]) -> None:
    terminal.line(("--- Verdict", "cyan"))
    status = (row["status"] or "unfinished", "green" if row["passed"] else "red")
    terminal.line(status, f": {row['detail']}" if row["detail"] else "")
    for flag in row.get("tampering", ()):
        terminal.line(("Tampering: ", "yellow"), flag)
    scores = row["scores"]
    if functions := row.get("functions"):
        print_tree(terminal, functions)
        # The tree has shown these.
        scores = {k: v for k, v in scores.items() if not k.startswith(("step:", "reuse:"))}
    if len(scores) > 1:
        terminal.line(", ".join(f"{name} {value:.3g}" for name, value in scores.items()))
    for grader, detail in row.get("details", {}).items():
        terminal.line(f"{grader}: {detail}")
    for found in row.get("findings", ()):
        terminal.line(
            f"line {found['line']}: {found['severity']} {found['rule']}: {found['message']}"
        )
    terminal.line()
