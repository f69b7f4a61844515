"""The process that parses files and runs the checks that work on a syntax tree.

Even parsing can exhaust time or memory, so none of it happens in the caller's process.
"""

import gc
import io
import re
import sys
import tokenize
from typing import Literal

import msgspec

from codetrial.core.records import Record
from codetrial.graders.analysis import notes
from codetrial.graders.analysis.options import Group, Policy
from codetrial.graders.analysis.results import Inspection, Prepared

_RELATIVE_IMPORT = re.compile(r"\bfrom[ \t]*\.[\w. \t]*?(?<=[. \t])import\b")


class Job(Record):
    stage: Literal["prepare", "inspect"]
    texts: dict[int, str]
    groups: tuple[Group, ...]
    policy: Policy
    honour_comments: bool


def prepare(text: str, job: Job) -> Prepared:
    try:
        # Compiling also rejects what only parses, such as `return` outside a function.
        compile(text, "<source>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = min(max(getattr(error, "lineno", None) or 1, 1), text.count("\n") + 1)
        cause = getattr(error, "msg", None) or str(error) or "it is nested too deeply"
        message = f"The file does not parse: {cause}."
        return Prepared(error=notes.quality(line, "syntax-error", "high", "syntax", message))
    if job.honour_comments:
        return Prepared(text=text)
    lines = text.split("\n")
    for line, comment in comments(text).items():
        lines[line - 1] = lines[line - 1].removesuffix(comment).rstrip()
    # An answer stands alone, so its relative imports must not find its neighbours in the batch.
    return Prepared(text=_RELATIVE_IMPORT.sub("from _own_package import", "\n".join(lines)))


def comments(text: str) -> dict[int, str]:
    if "#" not in text:
        return {}
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    return {token.start[0]: token.string for token in tokens if token.type == tokenize.COMMENT}


def inspect(text: str, job: Job) -> Inspection:
    # Imported here, so that the first stage does not wait for them.
    from codetrial.graders.analysis import checks
    from codetrial.graders.analysis.names import Module

    module = Module(text)
    said = comments(text) if job.honour_comments else {}
    return checks.inspect(module, job.groups, job.policy, said)


def main() -> None:
    sys.setrecursionlimit(5000)
    gc.set_threshold(50_000)
    job = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Job)
    stage = prepare if job.stage == "prepare" else inspect
    if not job.texts:
        stage("def trial(): ...\n", job)  # Shows whether the analysers can be loaded at all.
    results = {file: stage(text, job) for file, text in job.texts.items()}
    sys.stdout.buffer.write(msgspec.msgpack.encode(results))


if __name__ == "__main__":
    main()
