"""Cyclomatic complexity and the maintainability index, as Radon defines them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from codetrial.core.findings import Finding
from codetrial.graders.analysis import notes
from codetrial.graders.analysis.names import Module
from codetrial.graders.analysis.results import FunctionComplexity, Measures

_COMPLEX = 15
_UNMAINTAINABLE = 10
"""Below this, Radon gives its lowest rank."""
_NOT_LINE_ENDS = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
"""Radon splits lines at these, and Python does not."""


def measure(module: Module) -> Measures:
    from radon import metrics, raw, visitors

    visitor = visitors.ComplexityVisitor.from_ast(module.tree)
    functions = sorted(_functions([*visitor.functions, *visitor.classes], ""), key=lambda f: f.line)
    lines = raw.analyze(_NOT_LINE_ENDS.sub(" ", module.text))
    commented = 100 * (lines.comments + lines.multi) / lines.sloc if lines.sloc else 0
    volume = metrics.h_visit_ast(module.tree).total.volume
    index = metrics.mi_compute(volume, visitor.total_complexity, lines.lloc, commented)
    return Measures(
        source_lines=lines.sloc,
        complexity=max([visitor.complexity, *(function.complexity for function in functions)]),
        maintainability=round(index, 1),
        functions=tuple(functions),
    )


def _functions(blocks: Iterable[Any], prefix: str) -> Iterator[FunctionComplexity]:
    for block in blocks:
        name = prefix + block.name
        if hasattr(block, "methods"):
            yield from _functions([*block.methods, *block.inner_classes], f"{name}.")
        else:
            yield FunctionComplexity(name=name, line=block.lineno, complexity=block.complexity)
            yield from _functions(block.closures, f"{name}.")


def check(measures: Measures, limit: int | None) -> Iterator[Finding]:
    for function in measures.functions:
        said = f"`{function.name}` has a cyclomatic complexity of {function.complexity}"
        if limit is not None and function.complexity > limit:
            message = f"{said}; the policy allows {limit}. Split it."
            yield notes.violation(function.line, "complexity-limit", message)
        elif function.complexity > _COMPLEX:
            message = f"{said}, above {_COMPLEX}. Split it."
            yield notes.quality(function.line, "complex-function", "low", "complexity", message)
    if measures.maintainability < _UNMAINTAINABLE:
        message = f"The maintainability index is {measures.maintainability} of 100. Split the file."
        yield notes.quality(1, "low-maintainability", "low", "complexity", message)
