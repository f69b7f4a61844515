"""The grammar of `report` and `serve`."""

from typing import Any

from codetrial.cli.grammar.arena import add_arena, add_votes
from codetrial.cli.grammar.pieces import add_command

FORMATS = ("html", "markdown", "junit", "sarif", "csv", "jsonl")
PORT = 8642


def add(commands: Any) -> None:
    add = add_command(
        commands, "report", "reporting:report", "write a report of one or more runs"
    ).add_argument
    add("runs", metavar="RUN", nargs="*", help="an id, the start of one, or `last` (the default)")
    add("--format", choices=FORMATS, help="default: by the file's ending, or else html")
    add("--output", "-o", metavar="FILE",
        help="default: report-RUN.html, or standard output (-) for another format")  # fmt: skip
    serve = add_command(
        commands, "serve", "serving:serve", "browse results, review answers and vote, in a browser"
    )
    add = serve.add_argument
    add("--port", type=int, metavar="P", help=f"default: {PORT}, or a free one; 0 is any free one")
    add("--host", default="127.0.0.1", metavar="ADDRESS",
        help="where to listen (default: 127.0.0.1); beyond loopback, needs --reviewer")  # fmt: skip
    add("--reviewer", action="append", default=[], metavar="NAME",
        help="let this person sign in, and nobody who is not named")  # fmt: skip
    add("--new-tokens", action="store_true", help="replace the named reviewers' tokens")
    add("--allow-host", action="append", default=[], metavar="NAME",
        help="another name that the server is reached by; needs --reviewer")  # fmt: skip
    add_arena(serve)
    add_votes(commands)
