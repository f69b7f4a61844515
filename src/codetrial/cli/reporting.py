"""`report`."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from codetrial.cli.console import print_json
from codetrial.core.errors import InputError
from codetrial.core.text import printable
from codetrial.engine.outputs import writable, write_lines
from codetrial.reports.contents import Contents
from codetrial.store.store import Store

_MODULES = {"csv": "tables", "jsonl": "tables"}
_BY_ENDING = {
    ".md": "markdown", ".markdown": "markdown", ".xml": "junit", ".sarif": "sarif", ".csv": "csv",
    ".jsonl": "jsonl", ".ndjson": "jsonl", ".html": "html", ".htm": "html",
}  # fmt: skip


def report(arguments: Namespace) -> int:
    kind = arguments.format or _format_of(arguments.output)
    with Store(create=False) as store:
        runs = [store.find_run(name) for name in arguments.runs or ["last"]]
        output = arguments.output or (f"report-{runs[-1].id}.html" if kind == "html" else "-")
        if output == "-" and arguments.json:
            raise InputError("--json needs standard output for itself. Add --output FILE.")
        path = None if output == "-" else writable(output)
        module = import_module(f"codetrial.reports.{_MODULES.get(kind, kind)}")
        text: Iterable[str] = getattr(module, f"{kind}_of")(Contents(runs, store))
        if path is None:
            # In UTF-8 whatever the locale, as the XML and the HTML say that they are.
            sys.stdout.buffer.writelines(part.encode() for part in text)
            return 0
        write_lines(path, text)
    if arguments.json:
        print_json({"output": path, "format": kind, "runs": [*dict.fromkeys(r.id for r in runs)]})
    else:
        print(f"Wrote {printable(path)}", file=sys.stderr)
    return 0


def _format_of(output: str | None) -> str:
    if output in (None, "-"):
        return "html"
    if kind := _BY_ENDING.get(Path(str(output).lower().removesuffix(".json")).suffix):
        return kind
    raise InputError(f"the name {output!r} does not show the format. Add --format, such as html.")
