"""Seeded changes to a prompt's prose that keep its meaning. Code and examples stay as they are."""

import random
import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from codetrial.core.checks import Pytest, Script
from codetrial.core.tasks import Brief, Task
from codetrial.suites.prose import Line, identifiers, prose_lines, quoted_words
from codetrial.suites.source_facts import strings_in

_SHARE = 0.2
_TRIES = 8
# A slip in one of these could turn the meaning round, or read as another value.
_KEPT = re.compile(
    r"(un|non|in|dis|de|ex)\w+|\w*(teen|ty|th)|zero|one|two|three|four|five|six|seven|eight|nine|"
    r"ten|eleven|twelve|hundred|thousand|first|second|third|true|false|none|null|not|never|neither"
)


def _typo(word: str, chance: random.Random) -> str:
    """Inside a long word only, where a reader still sees which word it is."""
    if len(word) < 6:
        return word
    at = chance.randrange(2, len(word) - 2)
    swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return swapped if len(word) > 6 and chance.random() < 0.6 else word[: at + 1] + word[at:]


def _case(word: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(word))
    return word[:at] + word[at].upper() + word[at + 1 :]


def _on_words(change: Callable[[str, random.Random], str]) -> "_Change":
    def apply(line: Line, words: set[str], chance: random.Random) -> list[tuple[int, int, str]]:
        free = [w for w in line.words if w[0] not in words and not _KEPT.fullmatch(w[0])]
        edits = [(w.start(), w.end(), change(w[0], chance)) for w in free if len(w[0]) > 2]
        return [edit for edit in edits if edit[2] != line.text[edit[0] : edit[1]]]

    return apply


def _spaces(line: Line, _: set[str], chance: random.Random) -> list[tuple[int, int, str]]:
    return [(at, at + 1, " " * chance.randint(2, 4)) for at in line.gaps]


def _layout(line: Line, _: set[str], chance: random.Random) -> list[tuple[int, int, str]]:
    return [(at, at + 1, f"\n{line.continuation}") for at in line.gaps if line.may_break]


_Change = Callable[[Line, set[str], random.Random], list[tuple[int, int, str]]]
_CHANGES: dict[str, _Change] = {
    "typos": _on_words(_typo),
    "case": _on_words(_case),
    "spaces": _spaces,
    "layout": _layout,
}


def perturb(task: Task, count: int, seed: int) -> Iterator[Task]:
    """The kinds take turns. A variant that would repeat a prompt is left out: it tests nothing."""
    words, kinds = _protected(task), list(_CHANGES)
    seen = {task.merged.prompt}
    for number in range(count):
        kind, turn = kinds[number % len(kinds)], number // len(kinds) + 1
        for attempt in range(_TRIES):
            key = f"{seed} {task.id} {number} {attempt}"
            steps = (replace(s, brief=_changed(s.brief, kind, words, key)) for s in task.steps)
            variant = replace(task, id=f"{task.id}~{kind}-{turn}", origin=task.id, steps=(*steps,))
            if variant.merged.prompt not in seen:
                seen.add(variant.merged.prompt)
                yield variant
                break


def _changed(brief: Brief, kind: str, words: set[str], key: str) -> Brief:
    def rewrite(text: str, is_code: bool) -> str:
        lines = text.split("\n")
        for number, line in prose_lines(lines, is_code):
            # Seeded by its own words, a line changes alike in the prompt and in the stub.
            chance = random.Random(f"{key} {[word[0] for word in line.words[:4]]}")
            edits = _CHANGES[kind](line, words, chance)
            chosen = chance.sample(edits, max(round(_SHARE * len(edits)), min(len(edits), 1)))
            for start, end, new in sorted(chosen, reverse=True):
                lines[number] = lines[number][:start] + new + lines[number][end:]
        return "\n".join(lines)

    stub = rewrite(brief.stub, True) if brief.language == "python" else brief.stub
    return replace(brief, prompt=rewrite(brief.prompt, False), stub=stub)


def _protected(task: Task) -> set[str]:
    """Words that name something in the code, or that it may have to produce letter for letter."""
    words: set[str] = set()
    for step in task.steps:
        brief = step.brief
        words |= {*brief.entry_points, *quoted_words(brief.prompt)}
        code = [brief.stub, *brief.files.values()]
        code += [c.source for c in brief.examples if isinstance(c, Script)]
        code += [text for c in brief.examples if isinstance(c, Pytest) for text in c.files.values()]
        words.update(*map(identifiers, code), *map(_literal_words, step.reference.values()))
    return {word.lower() for word in words}


def _literal_words(source: str) -> set[str]:
    """Of strings that are a word or two: a prompt may name such a value without quoting it."""
    short = (text for text in strings_in(source) if text.count(" ") < 4)
    return {word for text in short for word in re.findall(r"\w+", text)}
