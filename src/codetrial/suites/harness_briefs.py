"""What the suites of functions in the languages with braces have in common."""

from collections.abc import Mapping
from pathlib import Path

from codetrial.core.errors import InputError
from codetrial.core.folders import expanded
from codetrial.core.tasks import Brief, SuiteOptions
from codetrial.languages.names import LANGUAGES
from codetrial.suites.datasets import Pin, locate


def completion_brief(language: str, stub: str, entry_point: str, stop: tuple[str, ...]) -> Brief:
    naming = LANGUAGES[language]
    return Brief(
        prompt=f"Complete this {naming.title} function.\n\n```{language}\n{stub.strip()}\n```",
        language=language,
        answer_file=naming.answer_file,
        entry_points=(entry_point,),
        stub=stub,
        stop=stop,
    )


def files_of(suite: str, pins: Mapping[str, Pin], options: SuiteOptions) -> list[Path]:
    """The one that `--data` or `--language` names, or else that of each language."""
    if options.data:
        return [expanded(options.data)]
    if options.language and options.language not in pins:
        raise InputError(
            f"{suite} has no {options.language} tasks. Choose from: {', '.join(pins)}."
        )
    return [locate(pin) for name, pin in pins.items() if options.language in (None, name)]
