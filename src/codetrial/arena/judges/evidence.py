"""Runs programs for a judge to see, each only once.

No two screenshots of an animation are alike. Were a program run again on resuming, the judge's
request would differ, and its verdict would be paid for twice.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from codetrial._version import __version__
from codetrial.arena.judges.sitting import Sitting
from codetrial.arena.previews.capture import Capture, capture
from codetrial.arena.previews.manager import Previews
from codetrial.arena.previews.programs import Program
from codetrial.arena.previews.settings import Settings, load_settings
from codetrial.arena.votes import Evidence
from codetrial.core.chat import Image
from codetrial.core.records import content_hash
from codetrial.engine.observing import UNISOLATED
from codetrial.graders.proof import open_sandbox

KIND = "capture"
"""Of the journal's entry that names a program's stored Evidence."""


def gather(programs: Sequence[Program], sitting: Sitting) -> list[Evidence | None]:
    """None where we failed to run it."""
    store, settings = sitting.store, load_settings()
    scope = (__version__, settings, None if sitting.options.cache else sitting.id)
    keys = [content_hash((scope, program)) for program in programs]
    wanted = dict(zip(keys, programs, strict=True))
    if new := {key: each for key, each in wanted.items() if not store.journal.find(KIND, key)}:
        _run(new, sitting, settings)
    entries = (store.journal.find(KIND, key) for key in keys)
    return [store.get(entry.read(str), Evidence) if entry else None for entry in entries]


def _run(programs: dict[str, Program], sitting: Sitting, settings: Settings) -> None:
    store, options = sitting.store, sitting.options
    with (
        open_sandbox(options.sandbox, options.workers) as sandbox,
        # A running arena may hold the port that is set for its own previews.
        Previews(sandbox, replace(settings, host="127.0.0.1", port=0, url="")) as previews,
    ):
        if sandbox.level == "none":
            sitting.observer.warn(UNISOLATED)

        def keep(key: str) -> None:
            evidence = evidence_of(capture(previews, programs[key]))
            with store.together(durable=True):
                store.journal.append(KIND, sitting.id, store.put(evidence), once=key)

        at_once = min(sandbox.size, settings.max_servers, settings.max_open)
        sitting.each("running", keep, list(programs), at_once)


def evidence_of(seen: Capture) -> Evidence:
    notes = [f"Environment: {seen.environment or 'none'}.", seen.problem, *seen.notes]
    captions = ["As it first appeared."] * len(seen.screenshots)
    if len(captions) > 1:
        captions[1:] = ["After the interaction."] * (len(captions) - 1)
        notes.append(f"The interaction: {'; '.join(seen.actions) or 'only waiting'}.")
    return Evidence(
        output=seen.stdout,
        errors=seen.stderr,
        exit_status=seen.exit_status,
        failed=bool(seen.problem),
        note="\n".join(filter(None, notes)),
        screenshots=tuple(
            Image(data=data, caption=caption)
            for data, caption in zip(seen.screenshots, captions, strict=True)
        ),
    )
