"""Puts a step into words, and finds the answer in a reply."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template

from codetrial.core.attempts import Answer
from codetrial.core.chat import Reply
from codetrial.core.checks import Pytest
from codetrial.core.errors import InputError
from codetrial.core.folders import expanded
from codetrial.core.tasks import Brief
from codetrial.core.text import read_text
from codetrial.languages.names import LANGUAGES

_PROMPTS = Path(__file__).with_name("prompts")
_PYTHON_ERRORS = "raise TypeError for None or a wrong type, and ValueError for malformed data"
_ANY_ERRORS = "reject missing or malformed data in the way that is usual in the language"


def load_prompts(names: Sequence[str], replacements: Mapping[str, str]) -> dict[str, str]:
    """`replacements` names the user's files."""
    prompts = {}
    for name in names:
        ours = _PROMPTS / f"{name}.md"
        path = expanded(replacements.get(name, ours))
        prompts[name] = read_text(path).strip()
        if not prompts[name]:
            raise InputError(f"{path}: the prompt is empty. Write it, starting from {ours}.")
        needed = Template(read_text(ours)).get_identifiers() if ours.exists() else []
        if missing := set(needed) - set(Template(prompts[name]).get_identifiers()):
            raise InputError(
                f"{path}: the prompt `{name}` must hold ${min(missing)}. Add it, as in {ours}."
            )
    return prompts


def in_language(prompts: Mapping[str, str], language: str) -> Mapping[str, str]:
    """The templates are worded for Python, and are stored and versioned as they are."""
    title = LANGUAGES[language].title if language in LANGUAGES else language
    changes = {"$language": title}
    if language != "python":
        changes |= {"complete Python code": f"complete {title} code", _PYTHON_ERRORS: _ANY_ERRORS}
    pattern = re.compile("|".join(rf"{re.escape(old)}\b" for old in changes))
    return {name: pattern.sub(lambda old: changes[old[0]], text) for name, text in prompts.items()}


def fill(template: str, **values: str) -> str:
    return Template(template).safe_substitute(values)


def fenced(code: str, language: str = "python") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    return f"{fence}{language}\n{code.strip(chr(10))}\n{fence}"


def describe(brief: Brief) -> str:
    parts = [brief.prompt]
    parts += [
        f"This is {name}:\n\n{fenced(text, brief.language)}" for name, text in brief.files.items()
    ]
    shown = [text for c in brief.examples if isinstance(c, Pytest) for text in c.files.values()]
    parts += [f"It should pass these example tests:\n\n{fenced(text)}" for text in shown]
    return "\n\n".join(parts)


def read_reply(reply: Reply, brief: Brief) -> Answer:
    if reply.finish == "length":
        detail = "the reply was cut off at the token limit; --max-tokens raises it"
        return Answer(status="truncated", detail=detail)
    answer = read_text_reply(reply.text, brief)
    if answer.status and reply.finish == "refusal":
        return Answer(status="no_code", detail="the model or its provider refused")
    return answer


def read_text_reply(text: str, brief: Brief) -> Answer:
    if brief.language == "python":
        from codetrial.languages.python.extraction import extract
    else:
        from codetrial.languages.extraction import extract

    code = extract(text, brief)
    if code is None:
        return Answer(status="no_code", detail="the reply holds no code")
    return with_code(code, brief)


def with_code(code: str, brief: Brief) -> Answer:
    return Answer(trees=(brief.files | {brief.answer_file: code},))
