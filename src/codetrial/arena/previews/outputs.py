"""What a program printed and how it ended, as a record and as a page."""

import html
import signal

import msgspec

from codetrial.arena.previews.programs import Figure, Output
from codetrial.arena.previews.sites import Site, page, resource
from codetrial.core.limits import MEBIBYTE
from codetrial.sandbox.jobs import Execution

KEPT_CHARACTERS = 20_000
_MOST_FIGURES = 12
_FIGURE_BYTES = 32 * MEBIBYTE
_LIMITS = {
    "cpu": "ran out of time",
    "wall": "ran out of time while it waited",
    "memory": "ran out of memory",
    "processes": "started too many processes",
    "disk": "wrote too much to disk",
}
_FIGURE_TYPES = ("image/", "text/html")


def output_of(execution: Execution) -> Output:
    status = execution.exit_status
    if execution.limit_hit:
        ending = _LIMITS[execution.limit_hit]
    elif status is None:
        ending = "was stopped"
    elif status < 0:
        ending = f"was ended by a signal: {signal.strsignal(-status)}"
    else:
        ending = f"exited with status {status}"
    lost = "\n[It printed more, which was dropped.]" if execution.output_dropped else ""
    return Output(
        stdout=shortened(execution.stdout.decode(errors="replace")) + lost,
        stderr=shortened(execution.stderr.decode(errors="replace")),
        exit_status=status,
        ending=ending,
        failed=bool(execution.limit_hit or status),
        figures=_figures(execution.report),
    )


def shortened(text: str) -> str:
    """Keeps the end too, which is where a program says what went wrong."""
    if len(text) <= KEPT_CHARACTERS:
        return text
    half = KEPT_CHARACTERS // 2
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out]\n{text[-half:]}"


def _figures(report: bytes) -> tuple[Figure, ...]:
    """The program could have written the report itself, so a bad one only means no figures."""
    line, _, data = report[:_FIGURE_BYTES].partition(b"\n")
    try:
        index = msgspec.json.decode(line, type=list[tuple[str, int]])
    except (msgspec.MsgspecError, ValueError, RecursionError):
        return ()
    figures, at = [], 0
    for name, size in index[:_MOST_FIGURES]:
        found = resource(name.lower(), data[at : at + max(size, 0)])
        at += len(found.data)
        if len(found.data) == size and found.media_type.startswith(_FIGURE_TYPES):
            figures.append(Figure(name=name[:200], media_type=found.media_type, data=found.data))
    return tuple(figures)


def output_site(output: Output) -> Site:
    from rich.text import Text

    site: Site = {}
    parts = []
    for label, text in (("Output", output.stdout), ("Errors", output.stderr)):
        if text:
            plain = html.escape(Text.from_ansi(text).plain)
            parts.append(f'<h2>{label}</h2><pre class="{label.lower()}">{plain}</pre>')
    figures = []
    for number, figure in enumerate(output.figures):
        site[f"figure-{number}"] = resource("", figure.data)._replace(media_type=figure.media_type)
        name = html.escape(figure.name)
        image = figure.media_type.startswith("image/")
        tag = '<img src="{}" alt="{}">' if image else '<iframe src="{}" title="{}"></iframe>'
        shown = tag.format(f"figure-{number}", name)
        figures.append(f"<figure>{shown}<figcaption>{name}</figcaption></figure>")
    silent = "" if parts or figures else " It printed nothing."
    status = _status(f"The program {output.ending}.{silent}", failed=output.failed)
    return site | {"": page(status + "".join(figures + parts), style="output.css")}


def problem_site(problem: str) -> Site:
    return {"": page(_status(problem, failed=True), style="output.css")}


def _status(text: str, *, failed: bool) -> str:
    return f'<p role="status" class="{"failed" if failed else "ok"}">{html.escape(text)}</p>'
